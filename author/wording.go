package author

// wording is the template's text in one language.
type wording struct {
	// describe returns the description's first part, and its "Use when" clause without the end.
	describe   func(summary, task string) (does, when string)
	impersonal func(string) string

	ownWhen, orSays, open, shut, comma, stop string

	goal, steps, examples, wholeIdea, ideaCut       string
	gather, arguments, read, work, fill, run, check string
	notes, output                                   string
}

func english() wording {
	return wording{
		describe: describeInEnglish, impersonal: impersonalEnglish,
		ownWhen: "Use when ", orSays: ", or says ", open: `"`, shut: `"`, comma: ", ", stop: ".",
		goal: "Goal", steps: "Steps", examples: "Example requests",
		wholeIdea: "Before starting, read [the whole goal](%s).",
		ideaCut:   "The rest of the goal, %s, was too long to include.",
		gather:    "Find the inputs that the goal needs. If one is missing, ask for it instead of guessing.",
		arguments: "Take the input from the user's request: %s",
		read:      "When a convention or an edge case comes up, read [the notes](references/notes.md).",
		work:      "Do the work that the goal describes, following the project's own conventions.",
		fill:      "Present the result in the form of [the template](assets/template.md).",
		run:       "Run `python3 scripts/check.py FILE` on each file produced. It fails on one that is missing, empty or has a blank left to fill.",
		check:     "Check the result against each part of the goal. Fix what falls short, check again, and report anything that could not be verified.",
		notes:     "# Notes\n\n## Conventions\n\nFollow those of the files nearest to the work.\n\n## Edge cases\n\nWhen an input fits no rule, report it instead of skipping it.\n",
		output:    "# {{title}}\n\n## Result\n\n{{result}}\n\n## Checked\n\n{{checks}}\n",
	}
}

func spanish() wording {
	return wording{
		describe: describeInSpanish, impersonal: impersonalSpanish,
		ownWhen: "Úsala cuando ", orSays: ", o diga ", open: "«", shut: "»", comma: ", ", stop: ".",
		goal: "Objetivo", steps: "Pasos", examples: "Peticiones de ejemplo",
		wholeIdea: "Antes de empezar, lee [el objetivo completo](%s).",
		ideaCut:   "El resto del objetivo, %s, era demasiado largo para incluirlo.",
		gather:    "Reúne los datos que requiere el objetivo. Si falta alguno, pídelo en vez de suponerlo.",
		arguments: "Toma la entrada de la petición del usuario: %s",
		read:      "Cuando surja una convención o un caso límite, lee [las notas](references/notes.md).",
		work:      "Haz el trabajo que describe el objetivo, según las convenciones del proyecto.",
		fill:      "Presenta el resultado con la forma de [la plantilla](assets/template.md).",
		run:       "Ejecuta `python3 scripts/check.py ARCHIVO` con cada archivo generado. Falla si no existe, está vacío o tiene huecos sin rellenar.",
		check:     "Comprueba el resultado con cada parte del objetivo. Corrige lo que falte, vuelve a comprobarlo e indica lo que no se haya podido verificar.",
		notes:     "# Notas\n\n## Convenciones\n\nSigue las de los archivos más cercanos al trabajo.\n\n## Casos límite\n\nSi un dato no encaja en ninguna regla, indícalo en vez de omitirlo.\n",
		output:    "# {{título}}\n\n## Resultado\n\n{{resultado}}\n\n## Comprobado\n\n{{comprobaciones}}\n",
	}
}

func chinese() wording {
	return wording{
		describe: describeInChinese, impersonal: impersonalChinese,
		ownWhen: "当", orSays: "，或提到", open: "“", shut: "”", comma: "、", stop: "时使用。",
		goal: "目标", steps: "步骤", examples: "请求示例",
		wholeIdea: "开始之前，先阅读[完整目标](%s)。",
		ideaCut:   "目标的其余部分（%s）过长，未能收录。",
		gather:    "找到完成目标所需的输入。如有缺失，先询问，不要猜测。",
		arguments: "从用户的请求中取得输入： %s",
		read:      "遇到约定或边界情况时，阅读[说明](references/notes.md)。",
		work:      "按照项目已有的约定，完成目标所述的工作。",
		fill:      "按照[模板](assets/template.md)的格式给出结果。",
		run:       "对生成的每个文件运行 `python3 scripts/check.py FILE`。文件不存在、为空或留有未填项时会报错。",
		check:     "对照目标逐项检查结果。修正不足之处后再次检查，并说明无法验证的内容。",
		notes:     "# 说明\n\n## 约定\n\n遵循与本次工作最相关的文件中的约定。\n\n## 边界情况\n\n输入不符合任何规则时，如实报告，不要跳过。\n",
		output:    "# {{标题}}\n\n## 结果\n\n{{结果}}\n\n## 已检查\n\n{{检查项}}\n",
	}
}

const checkScript = `"""Checks that each file exists, has content and has no {{blank}} left to fill.

Usage: python3 scripts/check.py FILE...
Dependencies: Python 3, standard library only
"""

import re
import sys
from pathlib import Path


def problem(path):
    if not path.is_file():
        return "not a file"
    content = path.read_bytes()
    if not content.strip():
        return "empty"
    blank = re.search(r"\{\{\w+\}\}", content.decode("utf-8", "replace"))
    return f"{blank.group()} is not filled in" if blank else None


def main(names):
    if not names:
        sys.exit(__doc__)
    failures = [f"{name}: {why}" for name in names if (why := problem(Path(name)))]
    if failures:
        sys.exit("\n".join(failures))
    print("ok")


if __name__ == "__main__":
    main(sys.argv[1:])
`
