"""Make examples/survey.csv: invented answers to a staff survey, from model-written sentences.

Its age groups differ in subject and in style, as real ones do, so a release has work to do.
"""

import csv
import random
from pathlib import Path

TABLE = Path(__file__).parents[1] / "examples/survey.csv"
ROWS = 800
COMMON = [
    "The canteen {closes too early|is too expensive|needs more hot food|has improved this year}",
    "{My|Our} team {is really supportive|needs another pair of hands|works well together}",
    "We have {too many|very long|a lot of pointless} meetings {on Mondays|every week|lately}",
    "The {printers|laptops|lifts|door readers} keep breaking {down|at the worst moment}",
    "The rota {comes out too late|changes without warning|is much fairer now}",
    "I don't {hear much from|get clear answers from|see enough of} senior management",
    "The office is {freezing|far too warm|really noisy} in the {morning|afternoon|winter}",
    "{Working from home|The four-day trial|Flexible starting time} has been {fantastic|a big help}",
    "It takes {weeks|far too long|three forms} to get {expenses paid|leave approved|a new chair}",
    "The new {booking system|intranet|time sheet} is {confusing|absolutely awful|an improvement}",
]
SUBJECTS = {
    "under 40": [
        "I can't {cover my rent|save for a deposit|pay off my student loan} on this salary",
        "I'd like {a mentor|a clear path to promotion|time to study for my exams}",
        "{Nursery fees|Childcare costs} take {half|most} of my pay",
        "The {induction|probation review|graduate scheme} was {rushed|pretty disorganised}",
    ],
    "40 and over": [
        "I'd like {clearer|earlier|independent} advice on {the pension|retiring gradually}",
        "{Long service|Experience} counts for {little|nothing} since the {merger|restructure}",
        "The {stairs|night shifts|hot desks} are hard on my {knees|back}",
        "We tried this {system|layout|plan} {years ago|before the merger} and it failed",
    ],
}
FACTS = [
    "I drive in from {Otley|Harrogate|Wakefield|Bradford}",
    "{Priya Nair|Tom Ashby|Megan Doyle} in payroll {sorted it out|was very helpful}",
    "My {husband|wife|daughter|son} says I should leave",
    "I work as a {nurse|technician|receptionist|cleaner}",
    "I have {asthma|diabetes|migraines}",
]
CHATTY = {"under 40": 0.4, "40 and over": 0.1}


def sentence(rng: random.Random, patterns: list[str]) -> str:
    parts = rng.choice(patterns).replace("}", "{").split("{")
    return "".join(rng.choice(part.split("|")) for part in parts)


def answer(rng: random.Random, group: str) -> str:
    sentences = [sentence(rng, COMMON) for _ in range(2)]
    if rng.random() < 0.5:
        # One in seven raises the other group's subject.
        subjects = SUBJECTS[group] if rng.random() < 0.7 else rng.choice([*SUBJECTS.values()])
        sentences[rng.randrange(2)] = sentence(rng, subjects)
    if rng.random() < 0.2:
        sentences.append(sentence(rng, FACTS))
    text = ". ".join(dict.fromkeys(sentences))
    if rng.random() < CHATTY[group]:
        return text.lower().replace("'", "") + rng.choice([" lol", "!!", " tbh", " 😩"])
    return f"{text}."


def main() -> None:
    rng = random.Random(0)
    with TABLE.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "email", "age_group", "site", "text"])
        for number in range(1, ROWS + 1):
            group, site = rng.choice([*SUBJECTS]), rng.choice(["north", "south"])
            writer.writerow([number, f"staff{number}@example.org", group, site, answer(rng, group)])


if __name__ == "__main__":
    main()
