package tui_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

func TestTerminalsOfEveryKind(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		termtest.Options
		never string // matches what such a terminal must not be sent
	}{
		"NO_COLOR":      {termtest.Options{Env: []string{"NO_COLOR=1"}}, `\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7]|10[0-7])(;\d+)*m`},
		"16 colours":    {termtest.Options{Env: []string{"TERM=xterm"}}, `\x1b\[(\d+;)*[34]8[;:][25][;:]`},
		"Latin-1":       {termtest.Options{Env: []string{"LANG=en_GB.ISO-8859-1"}}, `[^\x00-\x7f]`},
		"light":         {termtest.Options{Light: true}, `\x1b\[(\d+;)*(37|97|38;5;(15|25[0-5]))(;\d+)*m`},
		"never answers": {termtest.Options{Silent: true}, `\x00`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.model(providertest.Say(strings.Replace(budgetReply, "3. Check", "\n> Run `sum`:\n\n```sh\necho 'café'\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- Check", 1)))
			c.Width, c.Height = 120, 40
			term := m.startIn(c.Options, "--scope", "global")
			term.WaitFor("[Describe]")
			term.Type(budgetIdea)
			term.Press("ctrl+r")
			term.WaitFor("[Review]", "enter edit")
			term.WaitUntil("the preview has drawn", func() bool { return strings.Count(term.Screen(), "Check the totals") == 2 })
			term.Type("/report\r\rs")
			term.Press("ctrl+s")
			term.WaitFor("Saved budget-report")
			if found := regexp.MustCompile(c.never).FindString(term.Raw()); found != "" {
				t.Errorf("it was sent %q", found)
			}
			wantAll(t, "the skill", m.read(globalBudget+"SKILL.md"), "# Budget reports\n", "café")
		})
	}
}

func TestAWindowThatIsTooSmallKeepsTheState(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	term.Type("\rBefore ")
	term.WaitFor("Before #")
	term.Resize(1, 1)
	term.Resize(59, 15)
	term.WaitFor("at least 60x16")
	term.Resize(80, 24)
	term.WaitFor("TYPING")
	term.Type("after ")
	m.saveExpecting(term, notesFile, notesHeader+"Before after "+notesBody)
}

func TestAccessibleAsksPlainQuestions(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.model(providertest.Say(budgetReply))
	term := m.start("--accessible")
	answer := func(question, text string) {
		t.Helper()
		term.WaitFor(question)
		term.Type(text + "\r")
	}
	answer("What should the skill do?", budgetIdea)
	answer("1. Project", "")
	answer("1. Generate with scripted", "1")
	answer("2. Save", "2")
	answer("2. Trust this project", "2")
	if code := term.WaitExit(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	wantAll(t, "the output", term.Raw(), "Checks: 0 findings", "Saved budget-report")
	if i := strings.IndexFunc(term.Raw(), func(r rune) bool { return unicode.IsControl(r) && r != '\r' && r != '\n' }); i >= 0 {
		t.Errorf("a control character was written: %q", term.Raw()[i:])
	}

	term = m.start("edit", "--accessible", "budget-report")
	answer("4. Change the description", "4")
	answer("New description", "Adds up spending. Use when asked.")
	answer("Description: Adds up", "2")
	term.WaitExit()
	wantAll(t, "the skill", m.read(budgetFile), "Adds up spending. Use when asked.", "# Budget report")
}
