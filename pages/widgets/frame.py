"""What surrounds every page."""

from typing import NamedTuple

import streamlit as st

TRIANGLE = (
    '<g stroke="#2a8fdd" stroke-width="2" fill="#2a8fdd"><path d="M4 20 12 5l8 15" fill="none"/>'
    '<path d="M4 20h16" stroke="#e0531a" stroke-dasharray="3 2"/><circle cx="4" cy="20" r="2"/>'
    '<circle cx="12" cy="5" r="2"/><circle cx="20" cy="20" r="2"/></g>'
)
ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{TRIANGLE}</svg>'
LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="128" height="24">{TRIANGLE}<text x="30" y="18" '
    'font-family="Arial, sans-serif" font-size="16" font-weight="bold" fill="#2a8fdd">robust-rank</text></svg>'
)
STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.4rem clamp(1rem, 2.5vw, 2.5rem) 2rem; max-width: 1500px; }
[data-testid="stSidebarHeader"] { height: 3.75rem; margin-bottom: 0.3rem; }
[data-testid="stSidebarUserContent"] { padding-bottom: 1rem; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: 0.55rem; }
[data-testid="stMainBlockContainer"] h1 { font-size: 1.7rem; padding: 0 0 0.5rem; }
[class*="st-key-unseen"] { display: none; }
.rr-waking :is(.stButton, .stDownloadButton, .stFileUploader, [class*="_again"]) { pointer-events: none; opacity: 0.5; }
[data-stale="true"] { opacity: 1 !important; }
[data-testid="stExpandSidebarButton"]::after { content: "Menu"; margin-left: 0.25rem; font-size: 0.9rem; }
.stApp:has(.stSidebar .stSlider) [data-testid="stExpandSidebarButton"]::after { content: "Menu and controls"; }
[data-testid="stExpandSidebarButton"] { width: auto; }
.st-key-lesson p { font-size: 1.1rem; }
.st-key-studies .stColumn { min-width: 9rem; flex: 1 1 9rem; }
.rr-chart { transition: color 1ms; }
.rr-scores { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
.rr-scores :is(td, th) { padding: 0.2rem 0.5rem; text-align: right; border-bottom: 1px solid #8a8f9c44; }
.rr-scores :is(th:first-child, th:last-child, td:last-child) { text-align: left; overflow-wrap: anywhere; }
.rr-scores :is(td, th):last-child { padding-left: 1.5rem; }
.rr-scores thead th { font-weight: 600; }
.rr-scores th { font-weight: normal; }
.rr-scores b { color: light-dark(#0d7a50, #3fcf94); }
@media (width < 420px) { button[data-variant="segmented_control"] { padding-inline: 0.55rem; } }
/* White on the dark theme's blue, which must be light enough for text, would be too faint. */
[data-testid="stBaseButton-primary"]:enabled,
[data-testid="stMultiSelect"] [data-tag] { background: #1f6fb2 !important; }
[data-testid="stBaseButton-primary"]:enabled:hover { background: #185a91 !important; }
button[data-variant="segmented_control"][data-selected] { color: light-dark(#185a91, #7db8ec) !important; }
</style>"""


class Lesson(NamedTuple):
    name: str
    title: str

    @property
    def path(self) -> str:
        return f"pages/lessons/{self.name}.py"


LESSONS = [
    Lesson("weights", "From comparisons to weights"),
    Lesson("perfect_crime", "The perfect crime"),
    Lesson("cycles", "Cycles as evidence"),
    Lesson("algorithm", "Algorithm 1, step by step"),
    Lesson("cut_majority", "A majority across every cut"),
    Lesson("one_quarter", "How many lies are too many?"),
    Lesson("defences", "Where each defence fails"),
    Lesson("rigged_votes", "Rigged votes"),
]


def set_up() -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=300)
    st.html(STYLE)
    st.logo(LOGO)


def explain(message: object, heading: str = "That did not work") -> None:
    """A refusal. It may quote users' text, so it is not shown as Markdown."""
    with st.container(border=True):
        st.markdown(f":orange[**{heading}**]")
        st.text(str(message))
