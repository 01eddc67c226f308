package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/validate"
	"skills-tui/workflow"
)

// checks is the pane of findings. Those that block saving come first.
type checks struct {
	workflow.Checked
	r       *review
	plan    fsio.Plan
	planErr error
	change  int // of the work, when it was checked
	results int
	running bool
	visited bool // n has been to the current finding, so it goes on from there
	list
	scroll scroll
}

// run checks the draft outside Update, one run at a time.
func (c *checks) run() tea.Cmd {
	if c.running {
		return nil
	}
	c.running = true
	w := c.r.work
	checker, d, change, scans, save, isNew := w.Checker(c.r.u.installed), w.Draft(), w.Changes(), c.r.u.scans, w.PrepareSave(), w.Dir == ""
	return func() tea.Msg {
		checked := checker.Check(d)
		var plan fsio.Plan
		var err error
		if isNew && len(checked.Blocking) == 0 {
			plan, err = save.Plan()
		}
		return step(func() tea.Cmd {
			if c.running = false; change != w.Changes() || scans != c.r.u.scans {
				return c.r.settling.call(checkAfter, c.r.catchUp)
			}
			c.plan, c.planErr = plan, err
			c.take(checked)
			return nil
		})
	}
}

func (c *checks) take(checked workflow.Checked) {
	checked.Findings = slices.Concat(checked.Blocking, slices.DeleteFunc(checked.Findings, func(f validate.Finding) bool {
		return f.Severity == validate.Error && slices.ContainsFunc(checked.Blocking, func(b validate.Finding) bool {
			return b.Rule == f.Rule && b.File == f.File && b.Span == f.Span && b.Message == f.Message
		})
	}))
	c.visited = c.visited && len(checked.Findings) == len(c.Findings)
	c.Checked, c.change = checked, c.r.work.Changes()
	c.results++
	c.resize(len(c.Findings))
	c.r.source.mark()
}

// current returns the findings of the draft as it is now, for a key that can't wait.
func (c *checks) current() workflow.Checked {
	if w := c.r.work; c.results == 0 || c.change != w.Changes() {
		c.take(w.Checker(c.r.u.installed).Check(w.Draft()))
	}
	return c.Checked
}

// step goes to the next or the previous finding.
func (c *checks) step(by int) {
	if len(c.current().Findings) == 0 {
		return
	}
	if c.visited || by < 0 {
		c.at = (c.at + by + c.count) % c.count
	}
	c.visit()
}

func (c *checks) visit() {
	if len(c.current().Findings) > 0 {
		c.visited = true
		c.r.source.jump(c.Findings[c.at])
	}
}

func (c *checks) whyNoFix() string {
	if len(c.Findings) == 0 {
		return "There are no findings"
	}
	return unless(c.r.work.FixTitle(c.Findings[c.at]) != "", "This finding has no certain fix; n goes to the next, and F asks the model")
}

func (c *checks) fix() tea.Cmd {
	if c.current(); c.whyNoFix() != "" {
		return nil
	}
	f := c.Findings[c.at]
	title := c.r.work.FixTitle(f)
	if err := c.r.work.Fix(f); err != nil {
		return c.r.u.fail("The fix could not be applied", err)
	}
	c.r.u.say("Done: " + title)
	return nil
}

func (c *checks) bindings() []binding {
	return append(c.list.bindings(), binding{keys: "enter", label: "Go to the finding", hint: "go there", why: unless(c.count > 0, "There are no findings"), run: do(c.visit)})
}

// tally counts findings by severity, such as "1 error, 2 warnings".
func tally(findings []validate.Finding) string {
	var parts []string
	counts := countFindings(findings)
	for _, severity := range severities {
		if _, colour := severityMark(severity); counts[severity] > 0 {
			parts = append(parts, colour.on(termtext.Count(counts[severity], string(severity))))
		}
	}
	return strings.Join(parts, ", ")
}

// findingRow draws a finding's mark, place and message.
func findingRow(f validate.Finding, width int) string {
	letter, colour := severityMark(f.Severity)
	place := termtext.Line(f.File)
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, f.Line)
	}
	row := colour.on(letter) + " " + faint.on(clipStart(place, width/3)) + "  " + termtext.Line(f.Message)
	if cells(row)+len(f.Rule)+2 > width {
		return clip(row, width)
	}
	return spread(row, faint.on(f.Rule), width)
}

func (c *checks) view(width, height int) []string {
	focused := c.r.focus == checksPart
	inner := width - 4
	var rows []string
	from, to := 0, 0
	// A skill can have thousands of findings, so only those near the cursor are drawn.
	for i := max(c.at-height, 0); i < min(c.at+height, len(c.Findings)); i++ {
		f := c.Findings[i]
		if i == c.at {
			from = len(rows)
		}
		if height > 6 && i == 0 && len(c.Blocking) > 0 {
			rows = append(rows, bold.on("Errors")+faint.on(" (block saving)"))
		} else if height > 6 && i == len(c.Blocking) {
			rows = append(rows, bold.on("Worth a look")+faint.on(" (don't block saving)"))
		}
		rows = append(rows, pointer(i == c.at, focused)+findingRow(f, inner-2))
		if i == c.at {
			if focused || c.visited || height > 6 {
				rows = append(rows, c.explain(inner)...)
			}
			to = len(rows)
		}
	}
	switch {
	case c.results == 0:
	case len(rows) == 0:
		rows = []string{good.on("✓") + " Nothing to report"}
	}
	c.height = height - 2
	c.scroll.top = min(c.scroll.top, from)
	c.scroll.show(from, to, height-2)
	return box{heading("7 Checks", focused), tally(c.Findings), focused}.draw(c.scroll.window(rows, height-2), width, height)
}

// explain is the rows under the current finding.
func (c *checks) explain(width int) []string {
	if len(c.Findings) == 0 {
		return nil
	}
	f := c.Findings[c.at]
	text := f.Advice
	if !strings.Contains(findingRow(f, width-2), termtext.Line(f.Message)) {
		text = f.Text() // its own row is cut
	}
	var rows []string
	if text != "" {
		rows = faint.wrap(text, width-4)
	}
	if title := c.r.work.FixTitle(f); title != "" {
		rows = append(rows, hang(bold.on("f")+" ", title, width-4)...)
	}
	return prefix("    ", rows)
}
