package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/agent"
	"skills-tui/secret"
	"skills-tui/termtext"
	"skills-tui/validate"
)

// excerpt is the part of a source line around a finding, safe to print.
type excerpt struct {
	before, marked, after string
	length                int // of the finding on its line, in characters
}

// mask hides credentials. It keeps every offset, and the first bytes, which say what kind each one is.
func mask(line string, matches []secret.Match) string {
	out := []byte(line)
	for _, m := range matches {
		for i := m.Start + min(4, (m.End-m.Start)/8); i < m.End; i++ {
			out[i] = '*'
		}
	}
	return string(out)
}

func excerptOf(text string, f validate.Finding) excerpt {
	const (
		side, middle = 36, 72  // columns
		reach        = 8 << 10 // bytes, so that a line of megabytes costs no more than a short one
	)
	from := max(0, f.Span.Start-reach)
	from += strings.LastIndexByte(text[from:f.Span.Start], '\n') + 1
	line, _, _ := strings.Cut(text[from:min(len(text), f.Span.Start+reach)], "\n")
	if f.Span.End != from+len(line) {
		line = strings.TrimSuffix(line, "\r")
	}
	start, end := min(f.Span.Start-from, len(line)), min(f.Span.End-from, len(line))
	hidden := secret.Find(line)
	if f.Rule == "credential" { // some are known only by the lines around them
		hidden = append(hidden, secret.Match{Start: start, End: end})
	}
	length := utf8.RuneCountInString(line[start:end])
	line = mask(line, hidden)

	head := func(s string, width int) string {
		return ansi.Truncate(termtext.Line(s[:min(len(s), 8*width)]), width, "...")
	}
	e, after := excerpt{before: termtext.Line(line[max(0, start-8*middle):start]), marked: head(line[start:end], middle), length: length}, line[end:]
	spare := middle - ansi.StringWidth(e.marked)
	if over := ansi.StringWidth(e.before) - side - spare/2; over > 3 {
		e.before = ansi.TruncateLeft(e.before, over, "...")
	}
	if spare > 1 {
		e.after = head(after, max(3, side+spare-ansi.StringWidth(e.before)))
	}
	return e
}

// checkPrinter writes findings as a compiler does.
type checkPrinter struct {
	strings.Builder
	colour bool
}

func (p *checkPrinter) styled(code, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[m"
}

const bold, faint = "1", "2"

func severityColour(s validate.Severity) string {
	switch s {
	case validate.Error:
		return "1;31"
	case validate.Warning:
		return "1;33"
	}
	return "1;36"
}

func (a *app) printCheckText(results []checked, dryRun bool) error {
	p := checkPrinter{colour: isTerminal(a.stdout) && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"}
	for _, r := range results {
		if dryRun {
			p.WriteString(termtext.Safe(r.diff))
			continue
		}
		for _, f := range r.fixed {
			fmt.Fprintf(&p, "%s: %s %s %s\n", p.place(r, f), p.styled("1;32", "fixed:"), termtext.Line(f.Fix.Title), p.styled(faint, "["+f.Rule+"]"))
		}
		if len(r.fixed) > 0 {
			p.WriteString("\n")
		}
		for _, f := range r.findings {
			p.finding(r, f)
		}
		// Among many skills, the findings say enough of who skips which.
		if len(results) == 1 {
			p.verdicts(r)
		}
	}
	_, err := io.WriteString(a.stdout, p.String())
	return err
}

func (p *checkPrinter) place(r checked, f validate.Finding) string {
	place := termtext.Line(r.path(f))
	if f.Line > 0 {
		place += fmt.Sprintf(":%d:%d", f.Line, f.Col)
	}
	return p.styled(bold, place)
}

func (p *checkPrinter) finding(r checked, f locatedFinding) {
	colour := severityColour(f.Severity)
	fmt.Fprintf(p, "%s: %s %s %s\n", p.place(r, f.Finding), p.styled(colour, string(f.Severity)+":"), termtext.Line(f.Message), p.styled(faint, "["+f.Rule+"]"))
	number := fmt.Sprintf("%5s", strconv.Itoa(f.Line))
	gutter := strings.Repeat(" ", len(number))
	if f.Line > 0 {
		fmt.Fprintf(p, "%s %s\n", p.styled(faint, number+" |"), f.before+f.marked+f.after)
		marker := strings.Repeat("^", max(1, ansi.StringWidth(f.marked)))
		fmt.Fprintf(p, "%s %s%s\n", p.styled(faint, gutter+" |"), strings.Repeat(" ", ansi.StringWidth(f.before)), p.styled(colour, marker))
	}
	fmt.Fprintf(p, "%s %s\n", p.styled(faint, gutter+" ="), termtext.Line(f.Advice))
	if f.Fix != nil {
		fmt.Fprintf(p, "%s --fix: %s\n", p.styled(faint, gutter+" ="), termtext.Line(f.Fix.Title))
	}
	p.WriteString("\n")
}

// verdicts says what each agent makes of a skill, with the agents that agree on one line.
func (p *checkPrinter) verdicts(r checked) {
	type outcome struct {
		status agent.Status
		reason string
	}
	var order []outcome
	agents := map[outcome][]string{}
	for _, id := range agent.IDs() {
		v := r.verdicts[id]
		o := outcome{v.Status, v.Reason}
		if v.Status == agent.Loads && v.Hidden {
			o.reason = "kept out of the index by " + v.HiddenBy
		}
		if agents[o] == nil {
			order = append(order, o)
		}
		agents[o] = append(agents[o], string(id))
	}
	statuses := []agent.Status{agent.Loads, agent.Altered, agent.Skipped}
	slices.SortStableFunc(order, func(a, b outcome) int { return slices.Index(statuses, a.status) - slices.Index(statuses, b.status) })
	fmt.Fprintf(p, "%s\n", p.styled(bold, termtext.Line(r.dir)))
	for _, o := range order {
		line := strings.Join(agents[o], ", ")
		if o.reason != "" {
			line += ": " + termtext.Line(secret.Redact(o.reason))
		}
		colour := []string{"32", "33", "31"}[slices.Index(statuses, o.status)]
		fmt.Fprintf(p, "  %s  %s\n", p.styled(colour, fmt.Sprintf("%-7s", o.status)), line)
	}
}
