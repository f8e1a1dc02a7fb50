"""The English words that comparisons of wording pass over, and those that negate."""

from naysay.text.segments import words

# Grammar alone. The challenge gate drops only these, since "should" or "but" can carry an objection.
FUNCTION_WORDS = frozenset(
    words(
        "a an the and or of to in on at by for with from as is are was were be been it its this that these "
        "those there i you we they do does did has have had so if whether really actually indeed s"
    )
)
# Words that say nothing of what a text is about.
STOP_WORDS = FUNCTION_WORDS | frozenset(
    words(
        "but into onto about than then here he she his her him their them our us your me my being am having "
        "will would shall should can could may might must when while who whom whose which what where how "
        "why because since just very such each any other another yet still already even get gets got t own "
        "per all also both more most one only some"
    )
)
NEGATORS = frozenset(words("not no never none nobody nothing nowhere neither nor cannot without"))
