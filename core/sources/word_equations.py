"""Word's equations (Office Math Markup) as one line of text."""

import re
from xml.etree.ElementTree import Element

from naysay.text.scripts import lowered, raised

_ONE_TERM = re.compile(r"[\w.]*|\([^()]*\)")
# Word pads operators with these.
_NO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2061\u2062\u2063"))


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def equation_text(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return (element.text or "").translate(_NO_WIDTH)
    if name in ("del", "moveFrom") or name.endswith("Pr"):
        return ""

    def each(child: str) -> list[str]:
        return [equation_text(found) for found in element.iterfind(f"{{*}}{child}")]

    def part(child: str) -> str:
        return "".join(each(child))

    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else next(iter(found.attrib.values()), "")

    match name:
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + lowered(part("sub")) + raised(part("sup"))
        case "sPre":
            return lowered(part("sub")) + raised(part("sup")) + part("e")
        case "f" if setting("type", "") == "noBar":
            return f"{part('num')} choose {part('den')}"
        case "f":
            # In brackets, so that what follows is not taken for more of the denominator.
            return f"({_grouped(part('num'))}/{_grouped(part('den'))})"
        case "rad":
            return f"{raised(part('deg'))}√({part('e')})"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "nary":
            return f"{setting('chr', '∫')}{lowered(part('sub'))}{raised(part('sup'))} {part('e')}"
        case "acc":
            return _grouped(part("e")) + setting("chr", "\u0302")
        case "bar":
            return _grouped(part("e")) + ("\u0305" if setting("pos", "bot") == "top" else "\u0332")
        case "func":
            return f"{part('fName')} {_grouped(part('e'))}"
        case "limLow":
            return part("e") + lowered(part("lim"))
        case "limUpp":
            return part("e") + raised(part("lim"))
        case "m":
            return f"[{'; '.join(each('mr'))}]"
        case "mr":
            return ", ".join(each("e"))
        case "eqArr":
            return "; ".join(each("e"))
        case "oMathPara":
            return "; ".join(each("oMath"))
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
    return "".join(map(equation_text, element))


def _grouped(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
