package validate

import (
	"path"
	"strings"

	"skills-tui/draft"
)

// certainty is how sure it is that a path is meant to be a file of the skill.
type certainty uint8

const (
	unrelated certainty = iota // an example, an output or a file of the user's project
	perhaps
	certain
	excused // the text allows for its absence, wherever else it is named
)

// Words around a path, in English, Spanish and Chinese.
const (
	supposingWords = "e.g|eg|for example|example:|examples:|example**|examples**|such as|for instance|would|imagine|suppose|hypothetical*|bad|wrong|incorrect|never|don't|do not|❌|✅|" +
		"por ejemplo|p. ej|例如|比如|譬如"
	exampleWords = supposingWords + "|example*|like|sample*|could|might|good|avoid|instead of|ejemplo*|示例|例子"
	outputWords  = "create*|creating|write|writes|writing|written|save*|saving|generate*|generating|output*|produce*|emit*|export*|add|adds|adding|put|place|store*|move*|rename*|" +
		"append*|record*|copy to|scaffold*|obtain*|download*|delete*|remove*|mkdir|touch|tee|crea|crear|guarda*|escrib*|genera|generar|创建|生成|保存|写入|输出|新建|添加"
	optionalWords = "if present|if there is|if available|if any|when present|exists|exist|if missing|not found|not bundled|not included|is generated|is created|will be created|" +
		"si existe|存在|如有"
	projectWords = "project*|repo|repos|repository|repositories|codebase|workspace|monorepo|checkout|user's|your|their|upstream|plugin|proyecto|repositorio|项目|仓库|工程"
	inProject    = "project's|repo's|repository's|in the project|in the repo*|in this repo*|in your project|in your repo*|in the user's|in their|from the repo*|of the repo*|of the project|" +
		"project root|repo root|repository root|clone*|cd|del proyecto|del repositorio|项目的|项目中|仓库的|仓库中|根目录"
	bundledWords = "bundled|this skill|the skill's|skill's own|skill folder|skill directory|ships with|incluido|incluida|esta skill|本技能|自带|附带"
	// orderingWords come right before a path that the agent is sent to.
	orderingWords = "see|read|run|load|consult|follow|execute|open|python|python3|bash|sh|node|lee|consulta|ejecuta|sigue|见|阅读|参考|参阅|运行|执行|读取|查看|加载"
	usingWords    = orderingWords + "|reads|runs|refer|use|using|check|call|invoke|review|apply|copy|fill|per|via|in|from|with|→|leer|ver|ejecutar|usa|使用"
	blankNames    = "foo|bar|baz|xyz|x|y|some|something|file|filename|file-name|name|script|topic|placeholder|url|link|path|page|doc|other"
)

// certainty judges a path that isn't in the skill by how it is written and by the words around it.
func (p *pass) certainty(ptr pointer) certainty {
	b, ok := ptr.md.blockAt(ptr.span.Start)
	if !ok || b.kind == html || b.isCode() && !isShell(b) || isBlank(ptr.path) && (!p.New || !ptr.link && !b.isCode()) {
		return unrelated
	}
	around := surroundings(ptr, b)
	ordered := says(lastWords(around.before, 1), orderingWords)
	cue := lastWords(around.before, 6)
	if around.labelled() { // as in "Writing tests: references/tests.md"
		cue = lastWords(strings.TrimRight(around.before, labelEnds+"*_` "), 1)
	}
	illustrates := says(around.before+" "+around.lead, supposingWords) || says(around.after, "would") ||
		!ordered && says(around.before+" "+around.lead, exampleWords)
	switch {
	case b.isCode() && strings.HasPrefix(around.before, "#"), // a comment
		b.isCode() && !ptr.rooted && says(ptr.md.text[max(b.span.Start, ptr.start-400):max(b.span.Start, ptr.start)], "cd"),
		b.isCode() && b.lang == "" && !ordered && !ptr.rooted && !p.New: // a listing or sample output, as likely as not
		return unrelated
	case ptr.link:
		return p.linkCertainty(ptr, around, illustrates)
	case says(around.before+" "+around.after, optionalWords):
		return excused
	case isOutputArgument(around.before), !ordered && !illustrates && oneOf(lastWords(around.before, 1), "create|write|generate|to|as|into") && says(lastWords(around.before, 8), outputWords):
		return excused
	case illustrates, !ordered && says(cue+" "+lastWords(around.lead, 6), outputWords):
		return unrelated
	case ptr.rooted:
		return rootedCertainty(lowerASCII(ptr.path))
	case !hasExtension(ptr.path), oneOf(lastWords(around.before, 1), "a|an|un|una"):
		return unrelated
	}
	return p.mentionCertainty(ptr, b, around)
}

// hasExtension isn't fooled by a sentence that goes on without a space.
func hasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && (extension == lowerASCII(extension) || extension == strings.ToUpper(extension))
}

// isBlank reports a name that stands for any name, such as foo.md, your-topic.md or phaseN.md.
func isBlank(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	lower := lowerASCII(stem)
	capitals := strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return ' '
		}
		return r
	}, stem)
	return strings.Contains(name, "path/to") || oneOf(lower, blankNames) || says(strings.ReplaceAll(lower, "_", "-"), "your|my|xxx*|foo|yyyy*") ||
		strings.ToUpper(stem) != stem && (oneOf(strings.TrimSpace(capitals), "N|NN|NNN|X|XX") && stem[0] != 'N' && stem[0] != 'X' || says(capitals, "NAME|TOPIC|LANG*"))
}

// rootedCertainty allows for the settings, caches and packages that a skill puts in its own folder as it runs.
func rootedCertainty(name string) certainty {
	first, _, _ := strings.Cut(name, "/")
	switch extension := path.Ext(name); {
	case isHousekeeping(name), says(name, "venv|dist|cache|tmp|local"), extension == "":
		return unrelated
	case oneOf(first, bundleFolders), oneOf(extension, ".md|"+scriptExtensions):
		return certain
	}
	return unrelated
}

func (p *pass) linkCertainty(ptr pointer, around context, illustrates bool) certainty {
	const anyLabel = "text|link|link text|title|alt|alt text|label|name|description|caption|image"
	first, _, nested := strings.Cut(ptr.path, "/")
	label := strings.TrimSuffix(around.before[strings.LastIndexByte(around.before, '[')+1:], "](")
	name := lowerASCII(ptr.path)
	// The words of the link itself say what the file is about, not whether it is real.
	around.before = around.before[:max(0, strings.LastIndexByte(around.before, '['))]
	near := around.before + " " + around.lead
	illustrates = illustrates && says(near, exampleWords)
	switch bundled := ptr.rooted || (nested || strings.HasSuffix(ptr.written(), "/")) && (oneOf(first, bundleFolders) || p.tree().folders[first]); {
	case bundled && (says(near, supposingWords) && p.teachesSkills() || oneOf(label, anyLabel)):
		return unrelated
	case bundled && ptr.md.file == p.main.Path:
		return certain
	case bundled:
		return perhaps
	case around.before != "" && isWordByte(around.before[len(around.before)-1]): // code, as in handlers[0](event.data)
		return unrelated
	case path.Ext(name) == "", oneOf(path.Ext(first), ".com|.org|.net|.io|.dev|.ai"), strings.HasPrefix(first, "."):
		return unrelated // a word such as URL, a site without its scheme, or a project's own settings
	case oneOf(label, anyLabel), says(near, supposingWords+"|syntax|like this|as follows"), says(near+" "+around.after, inProject):
		return unrelated
	case p.New && ptr.md.file == p.main.Path:
		return certain
	case illustrates && !says(lastWords(around.before, 1), orderingWords):
		return unrelated
	case ptr.md.file != p.main.Path, nested && !oneOf(first, "reference|resources|templates|examples|rules|workflows"), isHousekeeping(name), oneOf(name, projectFiles),
		!oneOf(path.Ext(name), ".md|"+scriptExtensions), says(near, projectWords+"|"+outputWords) && !says(lastWords(around.before, 1), orderingWords):
		return perhaps
	}
	return certain
}

func (p *pass) mentionCertainty(ptr pointer, b block, around context) certainty {
	first, _, _ := strings.Cut(ptr.path, "/")
	near := around.before + " " + around.after + " " + around.lead
	listed := (strings.Trim(around.before, "*_`|[ ") == "" || around.labelled() && first == "references") && !p.teachesSkills()
	directs := b.isCode() || says(around.before, usingWords) || listed
	if first == "assets" { // so many projects have such a folder that it takes more
		directs = listed || says(lastWords(around.before, 4), orderingWords+"|use|using|copy|fill|template*|plantilla|模板")
	}
	hasFolder := p.tree().folders[first]
	switch {
	case says(near, bundledWords) && !says(near, inProject) && !p.teachesSkills():
		return certain
	case says(near, inProject), says(lastWords(around.before, 2), projectWords):
		return unrelated
	case !oneOf(lowerASCII(first), bundleFolders):
		// Folders such as src or docs are as likely to be the project's.
		if directs && !b.isCode() && path.Ext(ptr.path) == ".md" && p.tree().folders[path.Dir(ptr.path)] && !says(near, projectWords) {
			return perhaps
		}
		return unrelated
	case p.New:
		return certain
	case !directs, !hasFolder && (says(around.heading, "example*|ejemplo*|示例") || first != "references" && says(near, projectWords)):
		return unrelated
	case p.teachesSkills():
		return perhaps
	case !hasFolder && first == "references" && !p.worksElsewhere():
		return certain
	case !hasFolder, first != "references" && (says(near, projectWords) || p.rootsItsPaths()):
		return perhaps
	}
	return certain
}

// teachesSkills reports whether the skill is about writing skills, so that it is full of other skills' paths.
func (p *pass) teachesSkills() bool {
	return says(lowerASCII(p.draft.Name()), "skill|skills")
}

// worksElsewhere reports whether the instructions send the agent into a clone, whose paths they may then use.
func (p *pass) worksElsewhere() bool { return p.habits().clones }

// rootsItsPaths reports whether the author always writes bundled paths from the skill's folder, so that a bare one is something else.
func (p *pass) rootsItsPaths() bool { return p.habits().rooted && !p.habits().bare }

// habits is what the body as a whole says about its paths.
type habits struct{ clones, rooted, bare bool }

func (p *pass) findHabits() habits {
	h := habits{clones: says(p.draft.Body(), "clone|cloned|clones")}
	for _, ptr := range p.pointers() {
		if _, ok := p.draft.File(ptr.path); ok && !ptr.link {
			h.rooted, h.bare = h.rooted || ptr.rooted, h.bare || !ptr.rooted
		}
	}
	return h
}

func isShell(b block) bool {
	return oneOf(b.lang, "|sh|bash|zsh|shell|console|terminal|powershell|pwsh|ps1|cmd|bat|!")
}

// isOutputArgument reports whether a command line is about to name the file that it writes.
func isOutputArgument(before string) bool {
	before = strings.TrimRight(before, " \"'=")
	return strings.HasSuffix(before, " >") || strings.HasSuffix(before, ">>") || oneOf(lastWords(before, 1), "-o|--out|--dest|--to")
}

// context is the lower-case text around a path.
type context struct {
	before, after string // the rest of its sentence, or of its line of code
	lead          string // the last sentence before its list or code block
	heading       string
}

const labelEnds = ":：|→—–"

// labelled reports a path that follows a label, or has a table's cell to itself.
func (c context) labelled() bool {
	before := strings.TrimRight(c.before, "*_` ")
	return strings.TrimRight(before, labelEnds) != before
}

func surroundings(ptr pointer, b block) context {
	const reach = 300
	text := ptr.md.text
	before := text[max(b.span.Start, ptr.start-reach):max(b.span.Start, ptr.start)]
	after := text[min(ptr.span.End, b.span.End):min(b.span.End, ptr.span.End+reach)]
	if b.isCode() || strings.HasPrefix(text[b.span.Start:], "|") {
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ = strings.Cut(after, "\n")
	}
	after, _, _ = strings.Cut(after, ". ")
	tail := func(at draft.Span) string { return text[max(at.Start, at.End-reach):at.End] }
	around := context{before: lastSentence(before), after: plainWords(after), heading: plainWords(tail(b.heading))}
	if b.item || b.isCode() {
		around.lead = lastSentence(strings.TrimRight(tail(b.lead), ". \r\n"))
	}
	return around
}

func lastSentence(text string) string {
	text = plainWords(text)
	for _, stop := range []string{". ", "。", "! ", "? "} {
		if i := strings.LastIndex(strings.ReplaceAll(text, "e.g. ", "e.g, "), stop); i >= 0 {
			text = text[i+len(stop):]
		}
	}
	return text
}

// plainWords lowers a text and drops other paths from it, whose parts are not words of the sentence.
func plainWords(text string) string {
	words := strings.Fields(strings.ToLower(text))
	for i, word := range words {
		if strings.Contains(word, "/") && len(word) == len([]rune(word)) {
			words[i] = "…"
			if strings.HasSuffix(word, ".") {
				words[i] = "…."
			}
		}
	}
	return strings.Join(words, " ")
}

func lastWords(text string, n int) string {
	words := strings.Fields(strings.TrimRight(text, "`*_\"' "))
	return strings.Join(words[max(0, len(words)-n):], " ")
}
