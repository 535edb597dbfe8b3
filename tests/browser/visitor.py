"""One person at one browser, who finds things by their role and name as a screen reader does."""

from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import Page, expect

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 60_000
MOST_TAB_STOPS = 200

REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    reportFault(`${event.violatedDirective} blocked ${event.blockedURI}`))"""
RUN_AXE = """async (options) => (await axe.run({ ...options, resultTypes: ["violations"] }))
    .violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""
OVERFLOWING = """[document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.tagName)"""
WAY_TO = """(target) => target === document.activeElement ? null
    : document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING
    ? "Tab" : "Shift+Tab" """


@dataclass(frozen=True)
class Device:
    viewport: dict[str, int]
    has_pointer: bool


DESKTOP = Device({"width": 1280, "height": 800}, has_pointer=True)
NARROW_KEYBOARD = Device({"width": 390, "height": 844}, has_pointer=False)


@dataclass
class Visitor:
    page: Page
    device: Device
    faults: list[str] = field(default_factory=list)

    @classmethod
    async def start(cls, context, origin, device):
        context.set_default_timeout(PATIENCE_MS)
        visitor = cls(await context.new_page(), device)

        def note_foreign(request):
            if not request.url.startswith((f"{origin}/", f"blob:{origin}/", "data:")):
                visitor.faults.append(f"A request went to {request.url}")

        context.on("request", note_foreign)
        context.on("weberror", lambda it: visitor.faults.append(str(it.error)))
        await context.expose_function("reportFault", lambda it: visitor.faults.append(it))
        await context.add_init_script(REPORT_VIOLATIONS)
        return visitor

    async def sign_in(self, link):
        await self.page.goto(link)
        await expect(self.button("Sign out")).to_be_visible()

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def cards(self):
        return self.page.get_by_role("article")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    async def sees(self, text, within=None):
        found = (within or self.page).get_by_text(text).filter(visible=True)
        await expect(found.first).to_be_visible()

    async def press(self, name, within=None):
        await self.activate(self.button(name, within))

    async def follow(self, name):
        await self.activate(self.page.get_by_role("link", name=name).first)

    async def activate(self, control, key="Enter"):
        if self.device.has_pointer:
            await control.click()
        else:
            await self._tab_to(control)
            await self.page.keyboard.press(key)

    async def write(self, label, text, within=None):
        control = (within or self.page).get_by_label(label, exact=True)
        if not self.device.has_pointer:
            await self._tab_to(control)
        await control.fill(text)

    async def choose(self, label, option):
        control = self.page.get_by_label(label, exact=True).first
        await expect(control).to_contain_text(option)
        if self.device.has_pointer:
            await control.select_option(label=option)
        else:
            await self._tab_to(control)
            await self.page.keyboard.type(option.split()[0])

    async def close_dialog(self):
        await self.page.keyboard.press("Escape")
        await expect(self.dialog).to_have_count(0)

    async def _tab_to(self, control):
        await expect(control).to_be_enabled()
        target = await control.element_handle()
        for _ in range(MOST_TAB_STOPS):
            if not (key := await target.evaluate(WAY_TO)):
                return
            await self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {control}")

    async def inspect(self):
        """What must hold of every screen: it fits, markup stays text, and axe is content."""
        page = self.page
        await expect(page.locator(".loading, [aria-busy=true]")).to_have_count(0)
        assert await page.evaluate(OVERFLOWING) == []
        assert await page.locator("#injected").count() == 0
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text())
        assert await page.evaluate(RUN_AXE, {}) == []
        if self.device is DESKTOP:  # Colours are all that the dark scheme changes.
            await page.emulate_media(color_scheme="dark")
            colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
            assert await page.evaluate(RUN_AXE, colours) == []
            await page.emulate_media(color_scheme="light")
