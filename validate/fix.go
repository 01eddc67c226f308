package validate

import (
	"errors"
	"slices"
	"strings"

	"skills-tui/draft"
)

// Fix mends a finding by replacing one span of its file, or by renaming the file.
type Fix struct {
	Title string // such as "Quote the value"

	file     string
	base     string // the file as it was checked
	span     draft.Span
	with     string
	renameTo string
	alone    bool // it may change what the other findings mean, so they are checked again first
}

// Apply mends one finding of a check of this draft.
func Apply(d draft.Draft, f Finding) (draft.Draft, error) {
	fix := f.Fix
	if fix == nil {
		return d, errors.New("this finding has no automatic fix")
	}
	if file, ok := d.File(fix.file); !ok || file.Data != fix.base {
		return d, errors.New(fix.file + " has changed since it was checked; try again")
	}
	if fix.renameTo != "" {
		return d.Rename(fix.file, fix.renameTo)
	}
	fixed := d.With(fix.file, fix.span.Replace(fix.base, fix.with))
	if breaks(d, fixed) {
		return d, errors.New("the fix would break the frontmatter; make this change by hand")
	}
	return fixed, nil
}

// maxRounds ends FixAll on a text in which each fix uncovers yet another finding.
const maxRounds = 100

// FixAll applies every fix, and those that they uncover. It returns the findings that it mended.
func FixAll(d draft.Draft, opts Options) (draft.Draft, []Finding) {
	var mended []Finding
	for range maxRounds {
		p := newPass(d, opts)
		fixable := slices.DeleteFunc(p.run(func(r *Rule) bool { return r.Fixable && p.enabled(r) }), func(f Finding) bool { return f.Fix == nil })
		if len(fixable) == 0 {
			break
		}
		var next draft.Draft
		var err error
		if i := slices.IndexFunc(fixable, func(f Finding) bool { return f.Fix.alone }); i >= 0 {
			fixable = fixable[i : i+1]
			next, err = Apply(d, fixable[0])
		} else {
			next, fixable = applyTogether(d, fixable)
		}
		if err != nil || breaks(d, next) {
			break
		}
		d, mended = next, append(mended, fixable...)
	}
	return d, mended
}

// breaks reports that a frontmatter that could be read no longer can, as when a fix removes an anchor.
func breaks(before, after draft.Draft) bool {
	was, is := before.Doc().State, after.Doc().State
	return was != is && (was == draft.HeaderOK || is == draft.HeaderTooLarge)
}

// applyTogether applies the fixes that don't overlap, and returns their findings.
func applyTogether(d draft.Draft, findings []Finding) (draft.Draft, []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Fix.file != b.Fix.file {
			return strings.Compare(a.Fix.file, b.Fix.file)
		}
		return a.Fix.span.Start - b.Fix.span.Start
	})
	var applied []Finding
	for len(findings) > 0 {
		first := findings[0].Fix
		var text strings.Builder
		copied := 0
		for ; len(findings) > 0 && findings[0].Fix.file == first.file; findings = findings[1:] {
			if fix := findings[0].Fix; fix == first || fix.span.Start > copied {
				text.WriteString(fix.base[copied:fix.span.Start] + fix.with)
				copied, applied = fix.span.End, append(applied, findings[0])
			}
		}
		d = d.With(first.file, text.String()+first.base[copied:])
	}
	return d, applied
}

// replace offers to put other text in place of a span of the finding's file.
func (p *pass) replace(f *Finding, title string, span draft.Span, with string) {
	if file, ok := p.draft.File(f.File); ok {
		f.Fix = &Fix{Title: title, file: file.Path, base: file.Data, span: span, with: with}
	}
}

// rewrite offers a new text for the finding's file, of which only the part that differs is replaced.
func (p *pass) rewrite(f *Finding, title, text string) {
	file, ok := p.draft.File(f.File)
	if !ok || file.Data == text {
		return
	}
	old, start := file.Data, 0
	for start < len(old) && start < len(text) && old[start] == text[start] {
		start++
	}
	for len(old) > start && len(text) > start && old[len(old)-1] == text[len(text)-1] {
		old, text = old[:len(old)-1], text[:len(text)-1]
	}
	p.replace(f, title, draft.Span{Start: start, End: len(old)}, text[start:])
	f.Fix.alone = true
}

// set offers to give a frontmatter field a value.
func (p *pass) set(f *Finding, title, key string, v draft.Value) {
	if mended, err := p.draft.Set(key, v); err == nil {
		p.rewrite(f, title, mended.Doc().Text)
	}
}

// quote offers to write a span of the frontmatter as quoted text.
func (p *pass) quote(f *Finding, span draft.Span, text string) {
	p.replace(f, "Quote the value", span, draft.Quote(text))
}
