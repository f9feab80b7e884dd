"""A method of your own is a function from a list of texts to a list of as many."""


def calm(texts):
    return [text.replace("!", ".") for text in texts]
