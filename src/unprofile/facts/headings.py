"""What a column can hold, and what its heading or a form's label says about that."""

import re
from enum import Enum

from unprofile.text.folding import words_of


class Holds(Enum):
    """Each has its words for a message, and the kind of fact that one of its cells is."""

    TEXT = "free text", ""
    SHORT = "short answers", ""
    CLOSED = "closed answers", ""
    NUMBER = "numbers", ""
    NOTHING = "nothing", ""
    ROW_ID = "row ids", ""
    TIME = "dates or times", ""
    # These name, locate or contact someone.
    NAME = "names", "name"
    EMAIL = "e-mail addresses", "email"
    PHONE = "phone numbers", "phone"
    LINK = "links", "url"
    ACCOUNT = "ids that can be looked up", "id"
    IP = "IP addresses", "id"
    SECRET = "secrets", "secret"
    BIRTH = "dates of birth", "date"
    ADDRESS = "addresses", "place"
    COORDINATES = "coordinates", "place"
    POSTCODE = "postcodes", "place"
    TOWN = "places", "place"
    # These describe someone.
    REGION = "regions or countries", "place"
    AGE = "ages", "age"
    JOB = "jobs", "job"
    EMPLOYER = "employers or schools", "organisation"
    GENDER = "genders", "gender"
    FAMILY = "family details", "family"
    MONEY = "incomes", "money"
    HEALTH = "health details", "health"
    IDENTITY = "religion, ethnicity, sexuality or politics", "identity"
    LEGAL = "criminal records", "legal"

    def __init__(self, words: str, fact: str) -> None:
        self.words, self.fact = words, fact

    @property
    def identifies(self) -> bool:
        return self in _IDENTIFYING

    @property
    def describes(self) -> bool:
        return bool(self.fact) and not self.identifies


_IDENTIFYING = frozenset(
    list(Holds)[list(Holds).index(Holds.NAME) : list(Holds).index(Holds.REGION)]
)

_PEOPLE = (
    "(?:user|author|speaker|writer|reviewer|commenter|poster|sender|recipient|owner|creator|actor"
    "|member|customer|client|patient|student|pupil|employee|worker|person|contact|interviewer"
    "|interviewee|moderator|facilitator|transcriber|translator|enumerator|researcher|doctor|gp"
    "|nurse|midwife|coach|mentor|caseworker|counsell?or|surgeon|dentist|clinician|physician"
    "|consultant|therapist|teacher|tutor|manager|supervisor|assignee|guardian"
    "|requester|submitter|reporter|applicant|caller|buyer|guest|tenant|volunteer|donor|passenger"
    "|spouse|partner|carer|caregiver|attendee|editor|contributor|annotator|^(?:from|to|cc|bcc))s?"
)
_SUBJECTS = "(?:participant|respondent|informant|subject)"
_NUMBER = "(?:ids?|pid|no|nr|num|number)"
# How a heading ends. The first that fits holds.
_ENDINGS = {
    Holds.BIRTH: "dob|d o b|date of birth|birth ?(?:date|day)|born on|when were you born",
    Holds.SECRET: "pass(?:word|wd|code|phrase)|pin|secret|(?:api|access|auth|private) ?(?:key"
    "|token)",
    Holds.EMAIL: "e ?mails?(?: address)?",
    Holds.IP: "ip|ip ?addr(?:ess)?",
    Holds.PHONE: f"(?:(?:tele)?phone|tel|mobile|cell|fax|whats ?app)(?: ?{_NUMBER})?"
    f"|contact {_NUMBER}",
    Holds.ACCOUNT: f"(?:{_PEOPLE}|device|subscriber|sim|account|session|instance|prolific|tweet"
    f"|mentions?|status|nhs|passport|licen[cs]e|insurance|security|hospital|medical record|card"
    f"|staff|tax|national) ?{_NUMBER}|record (?:no|number)|(?:gr)?avatar hash"
    "|[ug]uid|imei|imsi|sim ?serial|mac address|ssn|mrn|nino|iban|fingerprint",
    Holds.LINK: "(?:url|uri|link|permalink|href|website|homepage|avatar)s?(?: https)?|thread path",
    Holds.COORDINATES: "lat|latitude|lon|^long|lng|longitude|gps|geo ?point|geo|coord(?:inate)?s",
    Holds.POSTCODE: "(?:p|post|postal|zip) ?code|zip|eircode",
    Holds.ADDRESS: "addr(?:ess)?(?: line)?|street",
    Holds.EMPLOYER: "(?:employer|workplace|organi[sz]ation|institution|affiliation)(?: name)?"
    "|(?:your|their) (?:company|school|university)|(?:where|who) do you work(?: for)?"
    "|^school(?: name)?|(?:which|what) (?:school|college|university) .+",
    Holds.TOWN: "(?:city|(?:home ?)?town|village|suburb|neighbou?rhood|location|birth ?place)"
    "(?: name| do you live in)?|place of \\w+|residence|where (?:do you live|are you from)",
    Holds.REGION: "(?:country|region|county|province|district|borough)"
    "(?: name| code| of \\w+| do you live in)?|(?:home|us|your) state",
    Holds.AGE: "age(?: (?:in )?years| group| band| range| bracket| category| at \\w+)?"
    "|how old are you"
    "|year of birth|birth ?year|yob|born",
    Holds.JOB: "job(?: title| role)?|occupation|profession|(?:your|work) (?:role|position)"
    "|what do you do(?: for (?:a living|work))?",
    Holds.GENDER: "gender(?: identity)?|sex|pronouns|(?:fe)?male",
    Holds.FAMILY: "(?:marital|relationship) status|married|children|kids",
    Holds.MONEY: "income(?: \\w+)?|salary|wages?|earnings",
    Holds.NAME: "forwarded from|(?:user|first|last|sur|fore|full|nick|screen|middle|[flm])? ?names?"
    "|handle|login|initials|^who|assigned to|(?:to be|you) called|call you"
    "|your (?:instagram|twitter|facebook|tiktok|snapchat|discord|reddit|linkedin)"
    f"|signature|next of kin|present|name of .+|\\w+ed by|{_PEOPLE}",
    Holds.ROW_ID: f"(?:row|post|doc|[pu])?ids?|^(?:key|index|row)|{_SUBJECTS}(?: {_NUMBER}| code)?",
    Holds.TIME: "date|(?:date|unix) ?time|time ?stamp(?: ms)?|(?:created|updated)(?: at| utc)?",
}
# The special categories of data protection law count wherever they stand in a heading.
_ANYWHERE = {
    Holds.HEALTH: "health|diagnos\\w+|disease|illness\\w*|disab\\w+|medic(?:al|ations?|ines?)|icd"
    "|symptoms?|disorders?|pregnan\\w+|hiv|cancer|diabet\\w+|depress\\w+|anxiety|phq|gad|bmi"
    "|smok\\w+"
    "|allerg\\w+|blood|prescri\\w+|(?:chronic|term|existing) conditions?|vaccin\\w+|comorbid\\w*",
    Holds.IDENTITY: "relig\\w+|faith|denomination|church|ethnic\\w*|race|racial|hispanic|caste"
    "|tribe"
    "|nationality|citizenship|dialect|sexual\\w*|orientation|lgbt\\w*|transgender|politic\\w*"
    "|party|voted?|voting|ideology|union|immigration",
    Holds.LEGAL: "criminal|convict\\w+|offen[cs]es?|arrest\\w*",
}
_ENDING = {holds: re.compile(rf"(?:^| )(?:{cue})$") for holds, cue in _ENDINGS.items()}
_WORD = {holds: re.compile(rf"\b(?:{cue})\b") for holds, cue in _ANYWHERE.items()}
# "Product name" names no person, and "file location" no town.
_THING = re.compile(
    r"\b(?:product|file|item|business|company|brand|hotel|restaurant|app|sheet|category|function"
    r"|tools?|model|variable|field|column|project|study|survey|event|course|class|label|type|task"
    r"|topic|site|store|shop|group|channel|dataset|drug|place|reaction|emoji)s?"
    r" ?(?:name|location)"
    r"|\bname of (?:the )?"
    r"(?:product|file|item|project|study|survey|event|course)"
)
# Goods are often named after people.
_GOODS = re.compile(
    r"(?:product|brand|maker|manufacturer|model|component|version|browser|category|app|drug|movie"
    r"|film|song|game|hotel|restaurant|business(?= )|item(?= ))(?: name| title)?"
)
_ASIDE = re.compile(r"\([^()]*\)|\bplease\b.*(?<=specify)|(?:_str|[ _]?\d+)$|^\w{1,2}\d+[.:) ]")
_MAX_HEADING_WORDS = 5


def names_goods(heading: str) -> bool:
    return _GOODS.fullmatch(" ".join(words_of(heading))) is not None


def holds_by_heading(heading: str) -> Holds | None:
    """A nested field is judged by the last two keys of its path."""
    if is_key := " " not in heading:
        heading = " ".join(re.split(r"(?<=\w\w)\.", heading)[-2:])
    words = words_of(_ASIDE.sub("", heading.strip())) or words_of(heading)
    said = " ".join(words)
    if _THING.search(said):
        return None
    found = next((holds for holds, cue in _ENDING.items() if cue.search(said)), None)
    # "How satisfied are you with your job?" asks for no job.
    is_long = len(words) > _MAX_HEADING_WORDS and not (is_key and found and found.identifies)
    if is_long and not re.search(r"^(?:q )?(?:wh|please|enter|in wh)", said):
        found = None
    if found and found.identifies:
        return found
    return next((holds for holds, cue in _WORD.items() if cue.search(said)), found)
