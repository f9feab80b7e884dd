"""The places where a name may stand in transcripts, captions, chats and Markdown."""

SAID = "The radiator in the waiting room was cold all morning."
TALK = f"Interviewer: How was the building?\n\nParticipant: {SAID}\n"
CUE = f"00:00:01.000 --> 00:00:04.000\n{SAID}\n"
CHAT = f"09/03/2024, 10:41 - Sam: {SAID}\n09/03/2024, 10:42 - "
IOS = f"[09/03/2024, 10:41:00] Sam: {SAID}\n"

# These fields spell the name: as it is, in capitals, in lower case with a joint, and in halves.
_LAYOUTS = {
    "cover sheet.txt": "Participant: {name}\nDuration: 00:41:10\n\n" + TALK,
    "line.txt": "I spoke to {name}.\n" + SAID,
    "cast.txt": "P3 = {name}\n\n" + TALK,
    "second field.txt": "Age: 43\tTranscribed by: {name}\n\n" + TALK,
    "closing field.txt": TALK + "\nTranscriber: {name}\n",
    "cover without speakers.txt": "Name: {name}\nAge: 43\n\n" + SAID,
    "note.txt": TALK + "\n[{name} comes in]\n",
    "note in capitals.txt": TALK + "\n[{upper} ENTERS]\n",
    "note in round brackets.txt": TALK + "\n(({name} leaves))\n",
    "answer.txt": TALK + "\nInterviewer: And what's your name?\n\nParticipant: {name}.\n",
    "older teams.txt": "0:0:0.0 --> 0:0:3.450\n{name}\n" + SAID,
    "older teams.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n{name}\n" + SAID,
    "title.vtt": "WEBVTT - Interview with {name}\n\n" + CUE,
    "header line.vtt": "WEBVTT\nKind: captions\nAuthor: {name}\n\n" + CUE,
    "note.vtt": "WEBVTT\n\n" + CUE + "\nNOTE\nChecked by {name}\n",
    "voice in a style.vtt": 'WEBVTT\n\nSTYLE\n::cue(v[voice="{name}"]) {{ color: red }}\n\n' + CUE,
    "comment in a style.vtt": "WEBVTT\n\nSTYLE\n/* {name} */\n::cue {{ color: red }}\n\n" + CUE,
    "region.vtt": "WEBVTT\n\nREGION\nid:{snake}\nwidth:40%\n\n" + CUE,
    "cue id.vtt": "WEBVTT\n\n{slug}-1\n" + CUE,
    "class.vtt": "WEBVTT\n\n" + CUE + "<c.{snake}>Yes.</c>\n",
    "voice.vtt": "WEBVTT\n\n" + CUE + "<v {name}>Yes.</v>\n",
    "split.srt": "1\n00:00:01,000 --> 00:00:02,000\nAsk at the desk for {first}\n\n"
    "2\n00:00:09,000 --> 00:00:10,000\n{last} when you come.\n",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nmy name is<00:01.500><c> {first}</c>\n\n"
    "00:02.000 --> 00:03.000\nmy name is {first}\n{last}<00:02.500><c> and</c> it was cold\n\n"
    "00:03.000 --> 00:04.000\n{last} and it was cold\n",
    "sender.txt": CHAT + "{name}: Yes.\n",
    "notice.txt": CHAT + "Sam added {name}\n",
    "german notice.txt": CHAT + "{name} hat die Gruppe verlassen.\n",
    "finnish notice.txt": CHAT + "Sam lisäsi henkilön {name}\n",
    "group.txt": CHAT + 'Sam created group "{name} turns 70"\n',
    "attachment.txt": CHAT + "Sam: {snake}_cv.pdf (file attached)\n{snake}_cv.pdf\n",
    "contact card.txt": CHAT + "Sam: {name}.vcf (archivo adjunto)\n",
    "ios group.txt": IOS + "[09/03/2024, 10:42:00] {name} fans: \u200eYou created this group\n",
    "ios document.txt": IOS + "\u200e[09/03/2024, 10:42:00] Sam: {name}.pdf • \u200e2 pages "
    "\u200e<attached: 00000012-{name}.pdf>\n",
    "yaml.md": "---\nauthors:\n  - name: {name}\n---\n\n" + SAID,
    "yaml key.md": "---\nroles:\n  {name}: chair\n---\n\n" + SAID,
    "yaml comment.md": "---\nlayout: post  # ask {name}\n---\n\n" + SAID,
    "yaml path.md": "---\nimage: /img/{slug}.jpg\n---\n\n" + SAID,
    "toml.md": '+++\n[params]\nauthors = ["{name}"]\n+++\n\n' + SAID,
    "fenced code.md": SAID + "\n\n```py\n# Author: {name}\nx = 1\n```\n",
    "indented code.md": SAID + "\n\n    cd /home/{snake}/src\n",
    "inline code.md": SAID + " I ran `ls /Users/{snake}/src` there.\n",
    "link target.md": SAID + " See [the form](forms/{slug}.pdf).\n",
    "link title.md": SAID + ' See [the form](form.pdf "{name}").\n',
    "definition.md": SAID + " See [the form][1].\n\n[1]: https://example.org/{slug}\n",
    "wiki link.md": SAID + " See [[{name}]].\n",
    "comment.md": SAID + "\n\n<!-- Checked by\n\n{name} -->\n",
    "html.md": SAID + '\n\n<img src="a.png" alt="{name}">\n',
}


def _planter(layout):
    def plant(path, text):
        words = text.split()
        spellings = {"name": text, "upper": text.upper(), "first": words[0], "last": words[-1]}
        joined = {"slug": "-".join(words).lower(), "snake": "_".join(words).lower()}
        path.write_text(layout.format(**spellings, **joined), encoding="utf-8")

    return plant


PLACES = {name: _planter(layout) for name, layout in _LAYOUTS.items()}
