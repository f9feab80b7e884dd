"""What the server accepts. Each limit is far above one person's use; `rewrite` has none of them."""

MAX_BODY_BYTES = 2 * 2**20
MAX_TEXTS = 1_000
MAX_TEXT_LENGTH = 100_000
#: Requests that may wait for the models.
MAX_WAITING = 64

MAX_DRAFT_LENGTH = 20_000
#: Of all the files of one study.
MAX_UPLOAD_BYTES = 100 * 2**20
MAX_FILES = 2_000
MAX_JOBS = 8
#: A study whose page stopped asking about it is deleted after this long.
JOB_IDLE_SECONDS = 30 * 60
