"""Everything that the table says in play. Each line is a whole sentence.

A group's own words are stored under a line's name, so a line that was released keeps its name and its placeholders.
"""

from glueckhaus_cam.speech.phrase import Lines

TEAMS = (
    "Lions", "Dragons", "Unicorns", "Falcons", "Bears", "Wolves",
    "Foxes", "Ravens", "Stags", "Owls", "Griffins", "Badgers",
)  # fmt: skip
NUMBERS = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip


class Line(Lines):
    TOTAL = "{total}."
    TAKE = "Take the coin on {square}."
    PUT = "Put a coin on {square}."
    TAKE_ALL = "Take all the coins on {square}."
    TAKE_OR_LEAVE = "Take the coin on {square}, or leave one if it is empty."
    WEDDING = "Seven, the wedding!", "Seven, wedding bells!", "Seven, wedding day!", "Seven, a wedding!"
    WEDDING_STORY = "Every guest brings a gift."
    WEDDING_GIFT = "It is a gift for the wedding."
    PIG = "Two, the Lucky Pig!", "Two, the Pig brings luck!", "Two, here comes the Pig!"
    PIG_STORY = "Even a pig leaves the wedding gifts."
    PIG_TAKES = "Take every coin, except on seven."
    KING = "Twelve, the King!", "Twelve, hail the King!", "Twelve, His Majesty!"
    KING_STORY = "Nothing is denied to a king."
    KING_TAKES = "Take every coin."
    WON = "That makes {count} coin.", "That makes {count} coins."
    NOTHING_TO_TAKE = "But there is nothing to take."
    FOUR_STORY = "That number has no square."
    PASS = "Pass the dice."
    PASS_BRIEFLY = "Pass."
    THROW_AGAIN = "Throw again."
    PAY_HOUSE = "Give a coin to the house."
    CANNOT_PAY = "You have no coin to give."

    NEXT = "Next to throw: {name}."
    CHILD = "Child number one.", "Child number {count}."
    THROW_OFF = "A tie! One throw each, and the highest wins."
    BROKE = "Out of coins: {names}."
    WINNER = "The winner: {name}."
    WINNERS = "The winners: {names}."
    GAME_OVER = "The game is over."
    LAST_ROUND = "Last round!"
    SCORES = "The scores."
    SCORE = "{name}: {count} coin.", "{name}: {count} coins."
    FOR_NEW_GAME = "For a new game, hold the middle button."
    FOR_NEW_GAME_ON_PAGE = "Start a new game on the staff page."
    THREE_THROWS = "Three throws each. The richest wins."
    NEW_GAME = "A new game!"
    CLEAR_BOARD = "Clear the board."
    EVERYONE_GETS = "Everyone starts with {count} coin.", "Everyone starts with {count} coins."
    ANTE = "Everyone, put a coin on seven.", "On seven, everyone puts {count} coins."
    THROW = "Throw both dice."
    WELCOME = "Welcome, {names}."
    JOINS_NEXT = "You play in the next game."
    FAREWELL = "Farewell, {name}."
    WAITING = "Waiting for another player."
    COINS_GO_TO = "The coins go to {name}."

    INTRO_WELCOME = "Welcome to the House of Fortune!"
    INTRO_THROW = "Throw both dice, and find the square with that number."
    INTRO_COIN = "If a coin lies there, take it. If not, leave one."
    INTRO_WEDDING = "Seven is the wedding: always leave a gift."
    INTRO_PIG = "Two is the Lucky Pig, who takes everything but the gifts."
    INTRO_KING = "Twelve is the King, who takes it all!"

    READY = "The table is ready."
    UNDONE = "That roll is undone."
    PLAYERS_UNDONE = "The change of players is undone."
    LOAN_UNDONE = "The coins go back to whoever gave them."
    COINS_UNDONE = "The change of coins is undone."
    RULES_UNDONE = "The change of rules is undone."
    CORRECTED = "That roll is corrected."
    GAME_IS_BACK = "The last game is back."
    NOTHING_TO_UNDO = "There is nothing to undo."
    BOARD_EMPTY = "The board should be empty."
    SHOULD_HAVE = "{square} should have {count} coin.", "{square} should have {count} coins."
    ONE_EACH = "One coin each on: {squares}."
    REST_EMPTY = "The other squares are empty."
    NO_COIN_MOVES = "No coin moves."
    HOUSE_GIVES_BACK = "The house gives the coin back."
    COINS_SET = "The coins are set."
    PAUSED = "The game is paused."
    PRESS_PAUSE = "Press the pause button to continue."
    RESUMED = "The game goes on."
    VOICE_ON = "The voice is on."
    CHIME_ONLY = "Chime only."
    LIGHTS_ONLY = "Lights only."
    BUTTONS_LOCKED = "The buttons are locked. Unlock them on the staff page."
    KEEP_HOLDING = "Keep holding to shut down."
    GOODBYE = "Shutting down. Wait half a minute before you unplug me."

    MENU = "This is the menu."
    MENU_HELP = "Press the middle button for the next item, pause to choose, or undo to leave."
    MENU_CLOSED = "The menu is closed."
    ITEM_NEW_GAME = "New game."
    ITEM_SHORT_GAME = "Short game."
    ITEM_WALK_UP = "Walk-up play."
    ITEM_SAVED_RULES = "Your own rules."
    ITEM_INTRODUCTION = "Explain the game."
    ITEM_VOLUME = "Change the volume."
    ITEM_VOICE_MODE = "Voice or chime."
    ITEM_SETUP = "Set up the camera."
    RULES_NAMED = "Play by these rules: {name}."
    SAME_PLAYERS = "The same players."
    TWO_TEAMS = "Two teams."
    THREE_TEAMS = "Three teams."
    FOUR_TEAMS = "Four teams."
    LOUDER = "Louder."
    QUIETER = "Quieter."
    WITH_VOICE = "With the voice."

    COCKED = "A die is tilted or covered. Throw it again."
    MISSING = "I see only one die. Throw the other into the tray."
    EXTRA = "I see too many dice. Use just two."
    UNREADABLE = "I cannot read the dice."
    NOT_PIPS = "I can only read dice with pips."
    RESTLESS = "The picture will not keep still."
    TIPPED_OVER = "A die has tipped over since it was counted."
    IS_THAT = "Is that {total}?"
    PRESS_IF_SO = "If so, press the middle button."
    CURE_UNCERTAIN = "The light may be poor. Shade the tray, and wipe the lens."
    CURE_COCKED = "Something may lie in the tray. Clear it, and throw toward the middle."
    CURE_MISSING = "I may not see the whole tray. Check where the camera points."
    CURE_EXTRA = "Something in the tray looks like a die. Take it out."
    CURE_NOT_PIPS = "Use two ordinary dice, with spots."
    CURE_RESTLESS = "Steady the stand, and shield the tray from wind and flickering light."
    CURE_UNSEEN = "Let the dice roll in view. For a dice cup, see the settings."
    CURE_NOT_ALL_THROWN = "Pick up both dice, and throw them together."

    CAMERA_LOST = "The camera is not working. Check its cable, or enter rolls on the staff page."
    CAMERA_MOVED = "The camera has moved. Set it up again, from the menu or the staff page."
    CAMERA_BACK = "The camera works again."
    SPEAKER_LOST = "The speaker is not working. Check its cable."
    SPEAKER_BACK = "The speaker works again."
    LIGHTS_LOST = "The lights are not working."
    LIGHTS_BACK = "The lights work again."
    BUTTONS_LOST = "A button is stuck or not working."
    PAGES_LOST = "The pages are not working."
    POWER_LOW = "The power is weak. Change the power bank."
    TOO_HOT = "The computer is too hot. Give it shade."
    LOG_WARNING = "The log needs attention. See the staff page."
    LESSONS_DAMAGED = "I cannot use my lessons. See the staff page."
    FILE_DAMAGED = "A damaged file was set aside. See the staff page."
    VOICE_DAMAGED = "My words need attention. See the staff page."
    SETTINGS_WRONG = "The settings have a problem. See the staff page."
    CANNOT_START = "The table cannot start. Play by hand, and tell the owner."
    NOT_SAVED = "That could not be saved, so it does not count."
    NOT_POSSIBLE = "That cannot be done now."


INTRODUCTION = (
    Line.INTRO_WELCOME,
    Line.INTRO_THROW,
    Line.INTRO_COIN,
    Line.INTRO_WEDDING,
    Line.INTRO_PIG,
    Line.INTRO_KING,
)
