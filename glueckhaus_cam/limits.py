"""Every limit of size and rate, in one place. Input past a limit is refused before it is worked on."""

MAX_PLAYERS = 12
MAX_NAME_CHARACTERS = 40
MAX_COINS = 999  # In one purse or on one square, as a person enters it.
MAX_NOTE_CHARACTERS = 500
MAX_DETAIL_CHARACTERS = 200  # An event's place, hours, visitors or helpers.
MAX_REPORT_NOTES_CHARACTERS = 2000
MAX_CHILDREN = 60  # In a class: two at once.
MAX_CLASS_MINUTES = 120
MAX_SAVED_RULES = 20  # The spoken menu steps through them.

MAX_SETTINGS_BYTES = 100_000
MAX_CALIBRATION_BYTES = 2_000_000  # It holds a picture of the bare board.
MAX_ROLLS_FILE_BYTES = 50_000_000
MAX_ROLLS_FILE_LINES = 1_000_000  # Ten seasons. A full-size file of short lines would take most of a minute to check.
MAX_BACKUP_BYTES = 8_000_000_000  # Through the pages. Many seasons of pictures.
MAX_REQUEST_BYTES = 32_000  # A route that takes an upload names its own limit.
MAX_UPLOAD_SECONDS = 3600
MAX_FILE_NAME_CHARACTERS = 100  # Of an upload, as messages show it.
ROOM_BESIDE_UPLOADS_BYTES = 200_000_000  # An upload never takes the room that a day's rolls need.

MAX_PICTURE_BYTES = 100_000_000
MAX_PICTURE_PIXELS = 64_000_000  # A 50-megapixel phone fits.
MIN_DIE_PX = 8
MAX_DIE_PX = 4000
MIN_COIN_PX = 8
MAX_COIN_PX = 4000
MAX_BOARD_COINS = 60  # The length of a board, in coin widths.
MAX_DICE = 40  # In one throw, for `watch`.

MAX_OWN_WORDS_BYTES = 500_000
MAX_PHRASE_CHARACTERS = 200
MAX_CALLS = 12  # For each of the Wedding, the Pig and the King.
MAX_TAKE_SECONDS = 60  # With its silence.
MAX_PHRASE_SECONDS = 15  # Without.
MAX_TAKE_BYTES = 4_000_000

MAX_TRIAL_FILE_BYTES = 1_000_000_000  # For "Try your dice". A phone's finest video takes 400 MB a minute.
MAX_TRIAL_VIDEO_SECONDS = 120  # The rest is not read.
MAX_TRIAL_PICTURES = 60
MAX_TRIAL_READING_SECONDS = 1800  # For one file.
TRIAL_KEPT_SECONDS = 3600  # After the last change.
RECORDING_SECONDS = 60  # For a problem report.
MAX_RECORDING_BYTES = 200_000_000

MAX_HEADER_BYTES = 16_000
MAX_CONNECTIONS = 400  # Open sockets; select() on Windows takes 512.
MAX_PIN_GUESSES = 5  # From one address in PIN_GUESS_SECONDS.
MAX_PIN_GUESSES_IN_ALL = 30
PIN_GUESS_SECONDS = 60

MAX_BOARD_GAME_STEPS = 2500  # The draw rules end every game sooner.
MAX_WAITING_SEARCHES = 8  # Phones that wait for the computer's move; more are told to ask again.
