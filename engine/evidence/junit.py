"""Checks' results as JUnit XML, which CI servers read."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...model.project import Project
from ...model.wording import label, name_of
from .checking import CheckResult

MOST_FAILURES = 20
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(project: Project, results: list[CheckResult], seconds: float) -> str:
    errors = sum(result.broken for result in results)
    totals = {
        "name": project.name,
        "tests": str(len(results)),
        "failures": str(sum(not result.passed for result in results) - errors),
        "errors": str(errors),
        "time": f"{seconds:.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped="0")
    for result in results:
        scenario = [name_of(project, result.scenario)] if result.scenario else []
        place = ".".join([project.name, *scenario])
        case = SubElement(suite, "testcase", name=label(project, result.check), classname=place)
        if result.passed:
            SubElement(case, "system-out").text = result.message
        else:
            fault = SubElement(
                case, "error" if result.broken else "failure", message=result.message
            )
            listed = result.failures[:MOST_FAILURES]
            fault.text = "\n".join(f"seed {at.seed}, tick {at.tick}: {why}" for at, why in listed)
    indent(root)
    text = _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
