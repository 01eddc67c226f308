package author

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/validate"
)

func check(d draft.Draft) []validate.Finding {
	return validate.Check(d, validate.Options{New: true}).Findings
}

func TestTemplateOnOrdinaryIdeas(t *testing.T) {
	for _, c := range []struct{ idea, name, description string }{
		{"Build a monthly budget report from my bank CSV exports. Group spending by category and flag anything over budget.", "build-monthly-budget-report",
			"Builds a monthly budget report from the user's bank CSV exports. Groups spending by category and flags anything over budget. Use when the user asks to build a monthly budget report from their bank CSV exports."},
		{"I want a skill that summarises my uncommitted changes", "summarise-uncommitted-changes",
			"Summarises the user's uncommitted changes. Use when the user asks to summarise their uncommitted changes."},
		{"a deploy command that only I can run, taking a branch", "deploy-command-run",
			"Helps with this task: a deploy command that only the user can run, taking a branch. Use when the user asks about a deploy command that only the user can run, taking a branch."},
		{"Review and fix Terraform plans. Use when I paste a plan.", "review-fix-terraform-plans",
			"Reviews and fixes Terraform plans. Use when the user pastes a plan."},
		{"Help me write Claude prompts", "write-prompts",
			"Writes Claude prompts. Use when the user asks to write Claude prompts."},
		{"changelog", "changelog-workflow",
			"Helps with this task: changelog. Use when the user asks about changelog."},
		{"Generar el informe de facturación de mis tiendas", "generar-informe-facturacion-tiendas",
			"Sirve para generar el informe de facturación de sus tiendas. Úsala cuando el usuario pida generar el informe de facturación de sus tiendas."},
		{"Resume las reuniones del equipo y envía el acta", "resume-reuniones-equipo",
			"Resume las reuniones del equipo y envía el acta. Úsala cuando el usuario pida resumir las reuniones del equipo."},
		{"Créer des résumés de réunion", "creer-resumes-reunion",
			"Helps with this task: Créer des résumés de réunion. Use when the user asks about créer des résumés de réunion."},
		{"帮我根据银行账单生成每月预算报告", "generate-monthly-budget-report",
			"根据银行账单生成每月预算报告。当用户需要根据银行账单生成每月预算报告时使用。"},
		{"Проверять отчёты о продажах", "proveryat-otchety-prodazhakh",
			"Handles this task: Проверять отчёты о продажах. Use when the user asks for it, in any wording."},
		{"تلخيص تقارير المبيعات", "tlkhys-tqaryr-almbyaat",
			"Handles this task: تلخيص تقارير المبيعات. Use when the user asks for it, in any wording."},
		{"🎉🚀", "workflow-e05ea9",
			"Handles this task: 🎉🚀. Use when the user asks for it, in any wording."},
	} {
		for _, choice := range []Choice{Auto, Yes} {
			d := Template(Request{Idea: c.idea, Include: Include{choice, choice, choice}})
			if d.Name() != c.name || d.Description() != c.description {
				t.Errorf("%q gave %q, %q", c.idea, d.Name(), d.Description())
			}
			if findings := check(d); len(findings) > 0 || len(d.Files()) != map[Choice]int{Auto: 1, Yes: 4}[choice] {
				t.Errorf("%s: %d files, %+v", c.idea, len(d.Files()), findings)
			}
			wantIn(t, d.Body(), c.idea, "\n1. ")
		}
	}
}

func TestTemplateHonoursTheOptions(t *testing.T) {
	fields := Behaviour{Invoker: OnlyUser, ArgumentHint: "[branch]"}
	d := Template(Request{Idea: "Deploy a branch", Name: "ship-it", When: []string{"go live", " "}, Fields: fields})
	if d.Name() != "ship-it" || BehaviourOf(d) != fields || len(validate.Errors(check(d))) > 0 {
		t.Errorf("got %+v, %v", d.Files(), check(d))
	}
	wantIn(t, d.Description(), `or says "go live".`)
	wantIn(t, d.Body(), "$ARGUMENTS", "- go live\n")
	wantIn(t, contentOf(d, codexFile), "false")
}

func TestTemplateIsValidAndInertForAnyIdea(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", "\n", "\r\n", "<b>", "<!--", "claude", "Anthropic", "[a](references/a.md)", "![i](b.png)", "[r]: c.md", "`scripts/x.py`", "run scripts/y.sh ",
		"see assets/z.txt ", "[o](../other/SKILL.md)", "$1 ", `\\$0 `, "$ARGUMENTS", "${CLAUDE_SKILL_DIR}/q.sh", " !`ls`", "```!\nls\n```", "!", "`", "---", "=== end ===", "\xff", "\x1b[2J", "\u202e",
		"Use when ", "I ", "预算", "😀", "con", "build ", "generar ", " " + credential("ccccc") + " ", strings.Repeat("长", 400), strings.Repeat("long line\n", 300),
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		choice := rapid.SampledFrom([]Choice{Auto, Yes, No}).Draw(t, "choice")
		d := Template(Request{Idea: text.Draw(t, "idea"), When: rapid.SliceOfN(text, 0, 4).Draw(t, "when"), Include: Include{choice, choice, choice}})
		errs, commands, placeholders := validate.Errors(check(d)), agent.Commands(d.Body()), agent.Placeholders(d.Body(), nil)
		if len(errs)+len(commands)+len(placeholders) > 0 || len(d.Description()) > 1024 || strings.Contains(d.Doc().Text, credential("")) {
			t.Fatalf("%+v %+v %+v in\n%s", errs, commands, placeholders, d.Doc().Text)
		}
	})
}

func TestTemplateKeepsAVeryLongIdeaOrSaysThatItCannot(t *testing.T) {
	idea := strings.Repeat("Check the ledger twice. ", 4000) + "Last words."
	d := Template(Request{Idea: idea})
	wantIn(t, contentOf(d, "references/goal.md"), idea)
	for _, choice := range []Choice{Auto, No} {
		d = Template(Request{Idea: strings.Repeat(idea, 4), Include: Include{References: choice}})
		if errs := validate.Errors(check(d)); len(errs) > 0 || !strings.Contains(d.Body()+contentOf(d, "references/goal.md"), "too long to include") {
			t.Errorf("%s: %v", choice, errs)
		}
	}
}
