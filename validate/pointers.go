package validate

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skills-tui/draft"
)

// pointer is a place where Markdown names a local path.
type pointer struct {
	md     *markdown
	span   draft.Span // the path as written, without a variable before it or an anchor after it
	path   string     // clean, relative to the skill, with forward slashes
	anchor string
	link   bool // it is a link's destination
	rooted bool // it is written from the skill's own folder, as with ${CLAUDE_SKILL_DIR}/
	start  int  // where the whole word starts, variable included
}

func (ptr pointer) written() string { return ptr.span.Of(ptr.md.text) }
func (ptr pointer) outside() bool   { return ptr.path == ".." || strings.HasPrefix(ptr.path, "../") }

const (
	bundleFolders = "scripts|references|assets"
	projectFiles  = "agents.md|claude.md|gemini.md|security.md|code_of_conduct.md|package.json"
	// skillFolderNames are the ways in which authors write "this skill's folder".
	skillFolderNames = "${CLAUDE_SKILL_DIR}|$CLAUDE_SKILL_DIR|{baseDir}|${SKILL_DIR}|$SKILL_DIR|{SKILL_DIR}|<SKILL_DIR>|<skill-dir>|<skill_dir>"
)

// findPointers returns the links and bundled paths of SKILL.md, and the links of the documents beside it.
func (p *pass) findPointers() []pointer {
	all := slices.Concat(p.linksOf(p.body()), p.mentionsOf(p.body()), p.miscasedNames(p.body()))
	for _, f := range p.others() {
		if isDocument(f) && mayLinkLocally(f.Data) {
			all = append(all, p.linksOf(parseMarkdown(f.Path, f.Data, 0))...)
		}
	}
	return all
}

// isDocument reports whether a file is Markdown for the agent to read. The links of a
// template or a sample are for wherever it is copied, and those of a README for people.
func isDocument(f draft.File) bool {
	lower := lowerASCII(f.Path)
	return f.Kind == draft.Text && path.Ext(lower) == ".md" && !isHousekeeping(f.Path) &&
		!says(strings.ReplaceAll(lower, "_", "-"), "asset*|template*|example*|sample*|fixture*|eval*|test|tests|skill.md")
}

// isHousekeeping reports whether a file is there for people or tools, not for the agent.
func isHousekeeping(name string) bool {
	return strings.Contains("/"+name, "/.") || says(lowerASCII(name),
		"readme*|license*|licence*|notice*|changelog*|contributing*|copying*|third_party*|node_modules|__pycache__|__init__*")
}

// mayLinkLocally saves parsing the many documents that link to the web alone.
func mayLinkLocally(text string) bool {
	for _, opener := range []string{"](", "]: "} {
		for at := range occurrences(text, span(0, len(text)), opener) {
			if rest := text[at+len(opener):]; !strings.HasPrefix(rest, "http") && !strings.HasPrefix(rest, "#") {
				return true
			}
		}
	}
	return false
}

func (p *pass) linksOf(md *markdown) []pointer {
	var out []pointer
	for _, at := range md.links {
		ptr := pointer{md: md, link: true, start: at.Start}
		target := at.Of(md.text)
		if first, rest, ok := strings.Cut(target, "/"); ok && oneOf(first, skillFolderNames) {
			target, ptr.rooted, at.Start = rest, true, at.Start+len(first)+1
		}
		target, ptr.anchor, _ = strings.Cut(target, "#")
		target, _, _ = strings.Cut(target, "?")
		ptr.span = span(at.Start, at.Start+len(target))
		// A scheme, a site's own root, or a blank to fill in.
		if strings.ContainsAny(target, ":{}<>$[]|…") || strings.Contains(target, "...") || strings.HasPrefix(target, "/") || strings.HasPrefix(target, "~") {
			continue
		}
		if plain, err := url.PathUnescape(target); err == nil && !p.tree().has(target) {
			target = plain
		}
		target = slashed(target)
		switch beside := path.Join(path.Dir(md.file), target); {
		case target == "":
			ptr.path = md.file
		case ptr.rooted, !p.tree().has(beside) && p.tree().has(path.Clean(target)):
			ptr.path = path.Clean(target) // agents also try a path from the skill's root
		default:
			ptr.path = beside
		}
		// Up and back into the skill's own folder.
		if own := "../" + p.folder() + "/"; strings.HasPrefix(ptr.path, own) {
			ptr.path = ptr.path[len(own):]
		}
		out = append(out, ptr)
	}
	return out
}

// slashed turns Windows separators into slashes, and drops Markdown's own escapes.
func slashed(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return strings.NewReplacer(`\_`, "_", `\-`, "-", `\(`, "(", `\)`, ")", `\\`, "/", `\`, "/").Replace(name)
}

func (p *pass) folder() string {
	if p.Folder != "" {
		return p.Folder
	}
	return p.draft.Name()
}

// mentionsOf finds paths outside links that start at one of the skill's folders or at the skill itself.
func (p *pass) mentionsOf(md *markdown) []pointer {
	var out []pointer
	text := md.text
	for at := p.doc.Body.Start; ; {
		i := strings.IndexAny(text[at:], `/\`)
		if i < 0 {
			return out
		}
		slash := at + i
		ptr, ok := p.mentionAt(md, at, slash)
		at = slash + 1
		if _, inLink := covering(md.links, slash); ok && !inLink {
			out, at = append(out, ptr), max(at, ptr.span.End)
		}
	}
}

// miscasedNames finds a document beside SKILL.md that the prose names only in another letter case, as FORMS.md for forms.md.
func (p *pass) miscasedNames(md *markdown) []pointer {
	unnamed := map[string]bool{}
	for _, f := range p.others() {
		if !strings.Contains(f.Path, "/") && isDocument(f) && len(unnamed) < maxPerRule && !strings.Contains(md.text, f.Path) {
			unnamed[lowerASCII(f.Path)] = !oneOf(lowerASCII(f.Path), projectFiles)
		}
	}
	if len(unnamed) == 0 {
		return nil
	}
	var out []pointer
	for dot := range occurrences(md.text, p.doc.Body, ".md") {
		from := max(p.doc.Body.Start, dot-100)
		start := from + len(strings.TrimRightFunc(md.text[from:dot], func(r rune) bool { return r < utf8.RuneSelf && (isWordByte(byte(r)) || r == '-' || r == '/') }))
		at := span(start, dot+len(".md"))
		b, _ := md.blockAt(start)
		if _, inLink := covering(md.links, start); unnamed[lowerASCII(at.Of(md.text))] && !inLink && !b.isCode() && !strings.HasPrefix(md.text[at.End:], "](") {
			out = append(out, pointer{md: md, span: at, start: start, path: at.Of(md.text), rooted: true})
		}
	}
	return out
}

// mentionAt reads the path whose first separator is at slash. Its first element starts no earlier than from.
func (p *pass) mentionAt(md *markdown, from, slash int) (pointer, bool) {
	text := md.text
	ptr := pointer{md: md}
	start := slash
	for start > from && (isWordByte(text[start-1]) || text[start-1] == '-' || text[start-1] == '.') {
		start--
	}
	first, before := text[start:slash], text[:start]
	switch name := skillFolderName(strings.TrimSuffix(text[:slash], `"`)); {
	case name != "":
		ptr.rooted, ptr.start, start = true, strings.LastIndex(text[:slash], name), slash+1
	case first != "" && strings.HasSuffix(before, "skills/") && first == p.folder():
		// The place where the skill is installed.
		near := before[max(0, start-200):]
		ptr.rooted, ptr.start, start = true, start-len(near)+strings.LastIndexAny(near, " \t\n`\"'(=")+1, slash+1
	case first == "." && (before == "" || strings.IndexByte(" \n`\"(", before[len(before)-1]) >= 0) && p.isTopFile(text[slash+1:max(slash+1, pathEnd(text, slash))]):
		ptr.start, start = start, slash+1
	default:
		if first == "" || first == "." || first != ".." && !oneOf(lowerASCII(first[:1])+first[1:], bundleFolders) && !p.tree().folders[first] {
			return ptr, false
		}
		if strings.HasSuffix(before, "./") || strings.HasSuffix(before, `.\`) {
			before = before[:len(before)-2]
		}
		if before != "" && (isWordByte(before[len(before)-1]) || strings.IndexByte(`/\.$@~%-}`, before[len(before)-1]) >= 0) {
			return ptr, false // the tail of some other path
		}
		ptr.start = len(before)
	}
	end := pathEnd(text, slash)
	// A blank to fill in, as in references/<topic>.md, leaves only the folder to check.
	if end < len(text) && strings.IndexByte("<{[$%", text[end]) >= 0 || strings.HasPrefix(text[end:], "...") || strings.HasPrefix(text[end:], "…") {
		end = strings.LastIndexAny(text[:end], `/\`) + 1
	}
	if end <= start {
		return ptr, false
	}
	ptr.span = span(start, end)
	ptr.path = path.Clean(slashed(ptr.written()))
	// A name with spaces reads as a path that stops short.
	if code, ok := covering(md.code, slash); ok && code.End > end && code.End-start < 256 && p.tree().has(text[start:code.End]) {
		ptr.span.End, ptr.path = code.End, path.Clean(text[start:code.End])
	}
	return ptr, true
}

func (p *pass) isTopFile(name string) bool {
	_, ok := p.draft.File(name)
	return ok && !strings.Contains(name, "/")
}

func skillFolderName(before string) string {
	if before == "" || strings.IndexByte("}>R", before[len(before)-1]) < 0 {
		return ""
	}
	for name := range strings.SplitSeq(skillFolderNames, "|") {
		if strings.HasSuffix(before, name) {
			return name
		}
	}
	return ""
}

// pathEnd returns where a path stops, given an offset inside it.
func pathEnd(text string, from int) int {
	end, dotted := from, false
	for end < len(text) && end-from < 512 {
		r, size := utf8.DecodeRuneInString(text[end:])
		// Chinese goes on after an extension with no space.
		if r >= utf8.RuneSelf && (dotted || !unicode.IsLetter(r) && !unicode.IsMark(r)) ||
			r < utf8.RuneSelf && !isWordByte(byte(r)) && !strings.ContainsRune(`/\.-*+@`, r) {
			break
		}
		dotted = r == '.' || dotted && r != '/'
		end += size
	}
	// The full stop of a sentence, the end of emphasis and a continued command line are not part of it.
	name := strings.TrimRight(text[from:end], `.\`)
	if bare := strings.TrimRight(name, "*_"); path.Ext(bare) != "" && path.Ext(bare) != "." || strings.HasSuffix(name, "**") {
		name = strings.TrimRight(bare, ".")
	}
	return from + max(1, len(name))
}
