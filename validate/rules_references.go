package validate

import (
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode"

	"skills-tui/draft"
)

func referenceRules() []Rule {
	const style = "references/style.md"
	good := body("Follow [the style](references/style.md).").with(style, "")
	return []Rule{{
		ID: "link-missing", Severity: Error, check: checkLinkMissing,
		Summary: "SKILL.md points to a bundled file that isn't there",
		Why:     "The agent tries to read or run the file, fails, and carries on without it. Examples, outputs and paths in the user's project don't count.",
		advice:  "Add the file, or remove what points to it.",
		Bad:     body("Follow [the style](references/style.md)."), Good: good,
	}, {
		ID: "link-unsure", Severity: Warning, check: checkLinkUnsure,
		Summary: "A path looks like a bundled file, but isn't in the skill",
		Why:     "It may be a file of the user's project, or a link in a copied document, so this is not an error.",
		advice:  "If it belongs to the skill, add it. If not, say where it is.",
		Bad:     body("Run `python3 scripts/collect.py`."), Good: body("Run the project's `scripts/collect.py`."),
	}, {
		ID: "link-case", Severity: Error, Fixable: true, check: checkLinkCase,
		Summary: "A path differs from the file's in letter case",
		Why:     "It works on macOS and Windows, and fails on Linux, where most hosted agents run.",
		advice:  "On Linux the file is not found. Write the name as it is on disk.",
		Bad:     body("Follow [the style](references/Style.md).").with(style, ""), Good: good,
	}, {
		ID: "link-anchor", Severity: Suggestion, check: checkLinkAnchor,
		Summary: "A link names a heading that isn't there",
		Why:     "The agent looks for a section that was renamed or removed.",
		advice:  "Point to a heading that exists, or leave out the part after #.",
		Bad:     body("Follow [the tone](references/style.md#tone).").with(style, "# Voice"),
		Good:    body("Follow [the tone](references/style.md#tone).").with(style, "# Tone"),
	}, {
		ID: "link-outside", Severity: Warning, InNewDraft: Error, check: checkLinkOutside,
		Summary: "A link leaves the skill's folder",
		Why:     "Skills are installed and uploaded one folder at a time, so the target is left behind.",
		advice:  "It is left behind when the skill is installed alone. Copy the file in, or name the other skill instead.",
		Bad:     body("Follow [the style](../style.md)."), Good: good,
	}, {
		ID: "path-machine", Severity: Warning, check: checkMachinePaths,
		Summary: "A path exists on one machine only",
		Why:     "A path into someone's home folder fails for everyone else, and gives their user name away.",
		advice:  "It fails for everyone else. Use a path relative to the skill or the project, or start it with ~.",
		Bad:     body("Read `/Users/mkeller/notes/style.md`."), Good: good,
	}, {
		ID: "path-backslash", Severity: Suggestion, Fixable: true, check: checkBackslashes,
		Summary: "A bundled path is written with backslashes",
		Why:     "Backslashes work on Windows only. Forward slashes work everywhere.",
		advice:  "It works on Windows only. Use forward slashes.",
		Bad:     body("Read `references\\style.md`.").with(style, ""), Good: good,
	}, {
		ID: "file-unused", Severity: Suggestion, check: checkUnusedFiles,
		Summary: "Nothing points to a bundled file",
		Why:     "An agent reads a bundled file when the instructions send it there.",
		advice:  "Say in SKILL.md when to read or run it, or remove it.",
		Bad:     body("Draft the notes.").with(style, ""), Good: good,
	}}
}

// otherCase returns the path in the skill that a pointer misses by letter case alone.
func (p *pass) otherCase(ptr pointer) (string, bool) {
	actual, ok := p.tree().folded[foldPath(ptr.path)]
	return actual, ok && !p.tree().has(ptr.path) && (ptr.link || ptr.rooted || !p.tree().folders[actual])
}

// absence is a path that isn't in the skill, by the pointer that is surest about it.
type absence struct {
	pointer
	certainty certainty
}

func (p *pass) findAbsent() []absence {
	// Each is judged by the words around it, so a text of nothing but paths is cut short.
	const mostJudged = 2000
	var all []absence
	index, judged := map[string]int{}, 0
	for _, ptr := range p.pointers() {
		i, seen := index[ptr.path]
		if ptr.outside() || p.tree().has(ptr.path) {
			continue
		}
		if _, miscased := p.otherCase(ptr); miscased {
			continue
		}
		if judged++; judged > mostJudged {
			break
		}
		switch found := (absence{ptr, p.certainty(ptr)}); {
		case !seen:
			index[ptr.path], all = len(all), append(all, found)
		case found.certainty > all[i].certainty && (!all[i].link || all[i].certainty != certain):
			all[i] = found
		}
	}
	return all
}

func (p *pass) missing(want certainty) []pointer {
	var found []pointer
	for _, a := range p.absent() {
		if a.certainty == want {
			found = append(found, a.pointer)
		}
	}
	return found
}

func (p *pass) reportMissing(ptr pointer) *Finding {
	f := p.in(ptr.md.file, ptr.span, "%s is not in this skill", clip(ptr.path))
	if actual, ok := p.tree().sameName(ptr.path); ok && actual != ptr.md.file {
		f.advise("Did you mean %s?", clip(actual))
	}
	return f
}

func checkLinkMissing(p *pass) {
	for _, ptr := range p.missing(certain) {
		if !p.full() {
			p.reportMissing(ptr)
		}
	}
}

func checkLinkUnsure(p *pass) { p.oncePerFile(p.missing(perhaps), p.reportMissing) }

// oncePerFile reports the first pointer of each file and counts the rest, which tend to share its cause.
func (p *pass) oncePerFile(pointers []pointer, report func(pointer) *Finding) {
	for len(pointers) > 0 && !p.full() {
		first, paths := pointers[0], map[string]bool{}
		for ; len(pointers) > 0 && pointers[0].md == first.md; pointers = pointers[1:] {
			paths[pointers[0].path] = true
		}
		report(first).andMore(len(paths) - 1)
	}
}

func (f *Finding) andMore(n int) {
	if n > 0 {
		f.Message += " (and " + strconv.Itoa(n) + " more)"
	}
}

func checkLinkCase(p *pass) {
	for _, ptr := range p.pointers() {
		actual, ok := p.otherCase(ptr)
		if !ok || p.full() {
			continue
		}
		// The project may have a Scripts/build.sh of its own.
		if !ptr.link && !ptr.rooted && !strings.HasPrefix(actual, strings.Split(ptr.path, "/")[0]) && p.certainty(ptr) == unrelated {
			continue
		}
		f := p.in(ptr.md.file, ptr.span, "%s is named %s on disk", clip(ptr.path), clip(actual))
		// Only the end of the path is written in a link from a subfolder.
		written := strings.TrimRight(strings.TrimLeft(ptr.written(), "./"), "/")
		if tail := actual[max(0, len(actual)-len(written)):]; strings.EqualFold(written, tail) && written != tail {
			start := ptr.span.Start + strings.Index(ptr.written(), written)
			p.replace(f, "Write it as "+tail, span(start, start+len(written)), tail)
		}
	}
}

func checkLinkAnchor(p *pass) {
	known := map[string]map[string]bool{}
	for _, ptr := range p.pointers() {
		target, _ := p.draft.File(ptr.path)
		if ptr.anchor == "" || ptr.md.file != p.main.Path || target.Kind != draft.Text || path.Ext(target.Path) != ".md" || p.full() {
			continue
		}
		if known[ptr.path] == nil {
			md := ptr.md
			if target.Path != md.file {
				md = parseMarkdown(target.Path, target.Data, 0)
			}
			known[ptr.path] = anchorsOf(md)
		}
		anchor, err := url.PathUnescape(ptr.anchor)
		if err != nil {
			continue
		}
		// A repeated heading gets a number, and #L10 is a line.
		bare := looseAnchor(strings.TrimRight(anchor, "0123456789"))
		if has := known[ptr.path]; !has[looseAnchor(anchor)] && !has[bare] && !oneOf(bare, "|l|top") {
			at := ptr.span.End + strings.IndexByte(ptr.md.text[ptr.span.End:], '#')
			p.at(span(at, at+1+len(ptr.anchor)), "%s has no heading #%s", clip(ptr.path), clip(anchor))
		}
	}
}

func anchorsOf(md *markdown) map[string]bool {
	anchors := map[string]bool{}
	for _, b := range md.blocks {
		if b.kind == heading {
			title := b.span.Of(md.text)
			label, _, _ := strings.Cut(title, "](")
			anchors[looseAnchor(title)], anchors[looseAnchor(label)] = true, true
		}
	}
	for _, opener := range []string{`id="`, `name="`, `id='`, `name='`, "{#"} {
		for at := range occurrences(md.text, span(0, len(md.text)), opener) {
			rest := md.text[at+len(opener) : min(len(md.text), at+200)]
			anchors[looseAnchor(rest[:max(0, strings.IndexAny(rest, `"'}`))])] = true
		}
	}
	return anchors
}

// looseAnchor keeps letters and digits only: sites differ on the rest, and an agent doesn't mind.
func looseAnchor(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func checkLinkOutside(p *pass) {
	var all []pointer
	for _, ptr := range p.pointers() {
		// Outside a link, ../ is as likely to be about the user's project, unless it leads into another skill.
		sibling := says(ptr.path, "SKILL.md|references") && ptr.md.text[ptr.span.End-1] != '/'
		if ptr.outside() && (ptr.link || ptr.rooted || sibling) && (!p.New || ptr.md.file == p.main.Path) {
			all = append(all, ptr)
		}
	}
	p.oncePerFile(all, func(ptr pointer) *Finding {
		return p.in(ptr.md.file, ptr.span, "%s is outside this skill", clip(ptr.written()))
	})
}

func checkMachinePaths(p *pass) {
	const anyone = "user|users|username|user_name|user-name|name|me|you|your*|my*|someone|example|foo|bar|test|dev|developer|admin|shared|public|default|" +
		"alice|bob|john*|jane*|jdoe|runner|ubuntu|node|app*|vscode|claude|ec2-user|linuxbrew|jovyan|pi|nonroot|agent|sandbox|site|x|xxx|usuario|tu*"
	text, seen := p.doc.Text, map[string]bool{}
	for _, link := range p.body().links {
		name, absolute := strings.CutPrefix(link.Of(text), "/")
		if _, bundled := p.draft.File(name); absolute && bundled {
			p.at(link, "/%s starts at the root of the disk", clip(name)).advise("The agent looks for it outside the skill. Leave out the first slash.")
		}
	}
	for _, home := range []string{"/Users/", "/home/", `:\Users\`} {
		for at := range occurrences(text, p.doc.Body, home) {
			end := pathEnd(text, at+1)
			user, rest, _ := strings.Cut(slashed(text[min(at+len(home), end):end]), "/")
			if at > 0 && text[at-1] == ':' {
				at-- // C:/Users/
			}
			if at > 0 && text[at] == ':' {
				at--
			}
			if rest == "" || user == "" || !isLetter(user[0]) || seen[user] || says(lowerASCII(user), anyone) || user == strings.ToUpper(user) ||
				at > 0 && (isWordByte(text[at-1]) || strings.IndexByte(".}>)", text[at-1]) >= 0) || p.full() {
				continue
			}
			md := p.body()
			b, ok := md.blockAt(at)
			if !ok || b.isCode() && !isShell(b) {
				continue
			}
			around := surroundings(pointer{md: md, start: at, span: span(at, end)}, b)
			if !says(around.before+" "+around.lead, exampleWords+"|never|not|don't") {
				seen[user] = true
				p.at(span(at, end), "%s is on one machine only", clip(text[at:end]))
			}
		}
	}
}

func checkBackslashes(p *pass) {
	for _, ptr := range p.pointers() {
		written := ptr.written()
		if !strings.Contains(written, `\`) || strings.Count(slashed(written), "/") == strings.Count(written, "/") || !p.tree().has(ptr.path) || p.tree().folders[ptr.path] {
			continue
		}
		// A command for Windows alone may be written its way.
		whole := span(ptr.span.Start, ptr.span.End)
		if b, _ := ptr.md.blockAt(whole.Start); b.isCode() && oneOf(b.lang, "powershell|pwsh|ps1|cmd|bat") || oneOf(path.Ext(ptr.path), ".ps1|.bat|.cmd") {
			continue
		}
		if strings.HasSuffix(ptr.md.text[:whole.Start], `\`) {
			whole.Start--
		}
		f := p.in(ptr.md.file, ptr.span, "%s is written with backslashes", clip(written))
		p.replace(f, "Use forward slashes", whole, slashed(whole.Of(ptr.md.text)))
	}
}
