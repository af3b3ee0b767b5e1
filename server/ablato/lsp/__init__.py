"""The editor front."""

RUN = "ablato.run"
SAVE = "ablato.save"
PRUNE = "ablato.prune"
REWORD = "ablato.reword"
SUGGEST = "ablato.suggest"
FIX = "ablato.fix"
ADD_SCENARIOS = "ablato.addScenarios"
NEEDS = "ablato.needs"
FILES = "ablato.files"
PREVIEW = "ablato.preview"
REPORT = "ablato.report"
REPLIES = "ablato.replies"
PROMPT_AT = "ablato.promptAt"
PROMPTS = "ablato.prompts"
LINES = "ablato.lines"
LOCATE = "ablato.locate"
COMMANDS = (
    RUN,
    SAVE,
    PRUNE,
    REWORD,
    SUGGEST,
    FIX,
    ADD_SCENARIOS,
    NEEDS,
    FILES,
    PREVIEW,
    REPORT,
    REPLIES,
    PROMPT_AT,
    PROMPTS,
    LINES,
    LOCATE,
)
SETTINGS_SECTION = "ablato"
