package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/secret"
	"skills-tui/termtext"
)

// Options says where a skill lives and how to judge it.
type Options struct {
	Folder          string              // the skill's folder name; "" when it will be the name
	New             bool                // apply the stricter limits for a new draft
	OnlyFrontmatter bool                // run only the rules that need neither the body nor other files
	Agents          []agent.ID          // the agents that must load it: whatever makes one of them skip it is an error
	Levels          map[string]Severity // by rule; an error in a new draft can't be lowered
	Installed       []Installed         // the other skills, whose names this one may share
	Scope           string              // where this one is or will be, as in Installed
}

// Installed is another skill on the machine.
type Installed struct{ Name, Scope, Path string }

// Report is the result of a check.
type Report struct {
	Findings []Finding // errors first, then by file and line
	Agents   map[agent.ID]agent.Verdict
}

// Check runs every rule on a draft.
func Check(d draft.Draft, opts Options) Report {
	p := newPass(d, opts)
	return Report{Findings: p.run(p.enabled), Agents: p.verdicts()}
}

// maxPerRule keeps one fault that is repeated without end from drowning the rest.
const maxPerRule = 100

// pass is one check of one draft. What several rules need is worked out once.
type pass struct {
	Options
	draft   draft.Draft
	main    draft.File
	hasMain bool
	doc     *draft.Doc

	body     func() *markdown
	tree     func() *tree
	pointers func() []pointer
	habits   func() habits
	absent   func() []absence
	verdicts func() map[agent.ID]agent.Verdict

	rule      *Rule // the one running
	left      int   // how many more findings it may add
	findings  []*Finding
	refusedBy map[string]agent.ID // by the ID of each rule that has found something
}

func newPass(d draft.Draft, opts Options) *pass {
	p := &pass{Options: opts, draft: d, doc: d.Doc(), refusedBy: map[string]agent.ID{}}
	p.main, p.hasMain = d.Main()
	p.body = sync.OnceValue(func() *markdown { return parseMarkdown(p.main.Path, p.doc.Text, p.doc.Body.Start) })
	p.tree = sync.OnceValue(func() *tree { return newTree(d) })
	p.pointers = sync.OnceValue(p.findPointers)
	p.habits = sync.OnceValue(p.findHabits)
	p.absent = sync.OnceValue(p.findAbsent)
	p.verdicts = sync.OnceValue(func() map[agent.ID]agent.Verdict {
		verdicts := make(map[agent.ID]agent.Verdict, len(profiles()))
		for _, profile := range profiles() {
			verdicts[profile.ID] = profile.Read(d, p.Folder)
		}
		return verdicts
	})
	return p
}

func (p *pass) run(wanted func(*Rule) bool) []Finding {
	all, readable := rules(), p.readable()
	for i := range all {
		p.rule, p.left = &all[i], maxPerRule
		if wanted(p.rule) && (readable || p.rule.needs == theFile) && (!p.OnlyFrontmatter || p.rule.Frontmatter()) {
			p.rule.check(p)
		}
	}
	findings := make([]Finding, len(p.findings))
	for i, f := range p.findings {
		f.Message, f.Advice = termtext.Line(secret.Redact(f.Message)), termtext.Line(f.Advice) // advice quotes through clip only
		findings[i] = *f
	}
	slices.SortStableFunc(findings, p.order)
	return findings
}

// enabled keeps the agents' rule even when it is off, because it also adds to the other rules' findings.
func (p *pass) enabled(rule *Rule) bool { return p.level() != Off || rule.ID == agentRuleID }

// readable reports whether there is a text for the rules to judge. One bad byte doesn't stop them.
func (p *pass) readable() bool {
	return p.hasMain && (p.main.Kind == draft.Text || p.main.Kind == draft.Binary) &&
		len(p.main.Data) <= draft.MaxText && wideEncoding(p.main.Data) == nil
}

func (p *pass) level() Severity {
	level := p.rule.Severity
	if p.New && p.rule.InNewDraft != "" {
		level = p.rule.InNewDraft
	}
	if set, ok := p.Levels[p.rule.ID]; ok && (!p.New || level != Error) {
		return set
	}
	return level
}

func (p *pass) order(a, b Finding) int {
	rank := func(f Finding) int { return slices.Index([]Severity{Error, Warning, Suggestion}, f.Severity) }
	file := func(f Finding) string {
		if f.File == p.main.Path {
			return ""
		}
		return f.File
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(file(a), file(b)), a.Span.Start-b.Span.Start)
}

// full reports that the running rule's further findings would be dropped, so it can stop looking.
func (p *pass) full() bool { return p.left <= 0 }

// about adds a finding on a file as a whole.
func (p *pass) about(file, format string, args ...any) *Finding {
	f := &Finding{Rule: p.rule.ID, Severity: p.level(), File: file, Message: fmt.Sprintf(format, args...), Advice: p.rule.advice}
	if p.left--; p.left >= 0 {
		p.findings, p.refusedBy[f.Rule] = append(p.findings, f), p.rule.refusedBy
	}
	if p.left == 0 {
		f.Message += fmt.Sprintf(" (this rule stops at %d findings)", maxPerRule)
	}
	return f
}

// in adds a finding on a span of a file.
func (p *pass) in(file string, span draft.Span, format string, args ...any) *Finding {
	dropped := p.full()
	f := p.about(file, format, args...)
	if source, _ := p.draft.File(file); !dropped {
		f.Span = span
		f.Line, f.Col = draft.Position(source.Data, span.Start)
	}
	return f
}

// at adds a finding on a span of SKILL.md.
func (p *pass) at(span draft.Span, format string, args ...any) *Finding {
	return p.in(p.main.Path, span, format, args...)
}

// on adds a finding on a frontmatter field's value or, when nothing is written there, its key.
func (p *pass) on(field draft.Field, format string, args ...any) *Finding {
	if v := field.Value; v.Span.End > v.Span.Start && v.Style != draft.Block {
		return p.at(v.Span, format, args...)
	}
	return p.at(field.KeySpan, format, args...)
}

// advise replaces the rule's general advice.
func (f *Finding) advise(format string, args ...any) *Finding {
	f.Advice = fmt.Sprintf(format, args...)
	return f
}

// scalar returns a frontmatter field that holds a scalar with something in it.
func (p *pass) scalar(key string) (draft.Field, bool) {
	f, ok := p.doc.Field(key)
	return f, ok && strings.TrimSpace(p.doc.Scalar(key)) != ""
}

// hasHeader reports whether there is a frontmatter in which a field could be missed.
func (p *pass) hasHeader() bool {
	return p.doc.State == draft.HeaderOK || p.doc.State == draft.HeaderMisplaced && p.doc.Fault == nil
}

// others returns the files beside SKILL.md.
func (p *pass) others() []draft.File {
	return slices.DeleteFunc(slices.Clone(p.draft.Files()), func(f draft.File) bool { return f.Path == p.main.Path })
}
