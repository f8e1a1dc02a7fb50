"""Every action of the session screen. A key means the same under every protocol and in every escalation."""

from naysay.tui.framework.actions import COPY, Action

NOTE = Action("note", "i", "note", "Write a note to the seats", live=True)
RAISE = Action("raise", "+", "go further", "Raise the budget or the limit on exchanges", live=True)
DETAILS = Action("details", "enter", "read in full", "Read the escalation in full")
SHRINK = Action("shrink", "Z", "see panes", "Shrink the escalation to see the panes, or bring it back")
REPLY = Action("reply", "b", "prompt and reply", "Reply by hand for a manual seat", live=True)
RESULT = Action("result", "O", "result", "Read the result, or the result so far")
LEAVE = Action("leave", "ctrl+l", "leave", "Go back to where you opened it; it is parked", live=True)
ASK = Action("end.ask", "a", "ask a follow-up", "Ask the seats a follow-up question", live=True)
EXPORT = Action("end.export", "s", "export", "Save a report and open it, or export the recording", live=True)
REPLAY = Action("end.replay", "r", "replay", "Replay the session from its start", live=True)
AFTER_THE_END = (ASK, EXPORT, REPLAY)

# Their hints show in the dock when they are called for, and never on the hint line.
DOCKED = (RAISE, DETAILS, SHRINK, REPLY, RESULT, LEAVE)

MODERATE = (
    Action("pause", "space", "pause", "Pause, or go on; replies that are streaming finish", live=True),
    Action("step", "n", "step", "Take one step, and stay paused", live=True),
    NOTE,
    Action("pace", "w", "", "Wait for a key before each round, or stop waiting", live=True),
    Action("challenge", "c", "", "Challenge a claim yourself", live=True),
    Action("verify", "v", "", "Verify a claim with your own source", live=True),
    Action("claim", "C", "", "Enter a claim of your own", live=True),
    Action("own_answer", "Y", "", "Note your own answer, unseen by the seats", live=True),
    Action("python", ">", "", "Run Python on the sources, and show the seats if you wish", live=True),
    Action("attach", "A", "", "Attach a source", live=True),
    Action("session.key", "", "", "Paste an API key, such as one to replace a dead key", live=True),
    RAISE,
    Action("end", "e", "", "End the session, with its result", live=True),
    LEAVE,
)
SEAT = (
    Action("stop", "s", "", "Stop a seat's reply", live=True),
    Action("retry", "R", "", "Retry a seat's turn, or bring the seat back", live=True),
    Action("replace", "m", "", "Replace a seat's model", live=True),
    REPLY,
)
OPEN = (
    Action("select_id", "j", "ids", "Select an id such as C3 or X2, and see what it refers to"),
    Action("news", "W", "what's new", "Show what has happened since you last looked"),
    Action("queue", "q", "queue", "Open the queue of questions"),
    Action("claims", "l", "claims", "Open the ledger of claims"),
    Action("thread", "T", "thread", "Open a claim's thread: its whole story, in order"),
    Action("gauge", "g", "gauge", "Open the gauge: what is behind each number"),
    Action("positions", "P", "positions", "Open the positions and moves, to trace, merge or split them"),
    Action("view", "o", "overview", "Open the protocol's own view"),
    Action("runs", "U", "tool calls", "Open the tool calls, with their code and output"),
    Action("checks", "k", "", "Open the checks, with their code and output"),
    RESULT,
    Action("costs", "$", "", "Show the question, the seats, their costs and the sources"),
    DETAILS,
    SHRINK,
)
READ = (
    Action("zoom", "z", "zoom", "Zoom in on one pane, or back out"),
    Action("prompt", "p", "prompt", "Show the exact prompt of the turn in view"),
    Action("transcript", "t", "transcript", "Switch between panes and one transcript"),
    Action("move", "M", "last move", "Go to the turn of the latest move, then of the one before"),
    Action("fold", "f", "", "Unfold or fold reasoning"),
    Action("next_seat", "tab right", "", "Select the next seat"),
    Action("previous_seat", "shift+tab left", "", "Select the seat before"),
    Action("line_up", "up", "", "Scroll up, and stop following"),
    Action("line_down", "down", "", "Scroll down"),
    Action("page_up", "pageup", "", "Scroll up a page"),
    Action("page_down", "pagedown", "", "Scroll down a page"),
    Action("top", "home", "", "Go to the first turn"),
    Action("follow", "end", "", "Go to the latest text, and follow it"),
    COPY,
)
# What escalations and protocols offer. Any other action of theirs gets a digit.
OFFERED = (
    Action("approve", "a", "approve", "Approve what the escalation recommends", live=True),
    Action("attack", "x", "attack", "Have a seat attack a claim", live=True),
    Action("rotate", "r", "rotate", "Rotate the roles", live=True),
    Action("rule", "u", "", "Rule on the dispute", live=True),
    Action("run", "!", "", "Run the code or the tool call that waits", live=True),
    Action("skip", "S", "", "Skip it", live=True),
    Action("dismiss", "d", "dismiss", "Dismiss the escalation", live=True),
    Action("remark", "N", "add a note", "Add a note to your decision", live=True),
)
GROUPS = {"Steer": MODERATE, "One seat": SEAT, "Open": OPEN, "Read": READ, "Decide, when offered": OFFERED}
BY_ID = {action.id: action for group in GROUPS.values() for action in group}
