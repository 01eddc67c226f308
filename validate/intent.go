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
)

// Words around a path, in English, Spanish and Chinese.
const (
	exampleWords = "example*|e.g|eg|such as|for instance|like|sample*|would|could|might|imagine|suppose|hypothetical*|bad|good|wrong|incorrect|avoid|instead of|❌|✅|" +
		"ejemplo*|p. ej|例如|比如|示例|例子|譬如"
	outputWords = "create*|creating|write|writes|writing|written|save*|saving|generate*|generating|output*|produce*|emit*|export*|add|adds|adding|put|place|store*|move*|rename*|" +
		"copy to|scaffold*|obtain*|download*|delete*|remove*|mkdir|touch|tee|crea|crear|guarda*|escrib*|genera|generar|创建|生成|保存|写入|输出|新建|添加"
	optionalWords = "if present|if it exists|if exists|if there is|if one exists|if available|if any|when present|exists|exist|optional*|if missing|not found|si existe|如果存在|若存在|如有"
	projectWords  = "project*|repo|repos|repository|repositories|repository's|codebase|workspace|monorepo|checkout|clone*|user's|users'|your|their|upstream|cd|" +
		"proyecto|repositorio|项目|仓库|工程"
	bundledWords = "bundled|this skill|the skill's|skill's own|skill folder|skill directory|ships with|included|incluido|incluida|esta skill|本技能|自带|内置|附带"
	usingWords   = "see|read|reads|run|runs|load|consult|follow|refer|use|using|open|check|execute|call|invoke|review|apply|copy|fill|per|via|in|from|with|→|" +
		"lee|leer|consulta|ver|ejecuta|ejecutar|usa|sigue|见|阅读|参考|参阅|运行|执行|使用|读取|查看|加载"
	blankNames = "foo|bar|baz|xxx*|xyz|x|y|your*|my|some*|path/to|file|filename|file-name|name|script|topic|placeholder|url|link"
)

// certainty judges a path that isn't in the skill by how it is written and by the words around it.
func (p *pass) certainty(ptr pointer) certainty {
	md := ptr.md
	b, ok := md.blockAt(ptr.span.Start)
	name := lowerASCII(ptr.path)
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if _, blank := findPhrase(stem, blankNames); !ok || b.kind == html || strings.Contains(name, "path/to") ||
		blank && (!strings.ContainsAny(stem, "-_") || says(stem, "your*|my|xxx*|foo")) && !p.New {
		return unrelated
	}
	around := surroundings(ptr, b)
	illustrates := says(around.before, exampleWords) || says(around.lead, exampleWords)
	switch {
	case b.isCode() && !isShell(b):
		return unrelated
	case ptr.link && !ptr.rooted:
		return p.linkCertainty(ptr, illustrates)
	case says(lastWords(around.before, 6), outputWords), says(around.before+around.after, optionalWords), isOutputArgument(around.before):
		return unrelated
	case ptr.rooted && !illustrates:
		return rootedCertainty(name)
	case illustrates, path.Ext(name) == "", oneOf(lastWords(around.before, 1), "a|an|un|una"):
		return unrelated
	}
	return p.mentionCertainty(ptr, b, around)
}

// rootedCertainty allows for the settings, caches and packages that a skill puts in its own folder as it runs.
func rootedCertainty(name string) certainty {
	first, _, _ := strings.Cut(name, "/")
	switch extension := path.Ext(name); {
	case isHousekeeping(name), says(name, "venv|dist|build|cache|tmp"), extension == "":
		return unrelated
	case oneOf(first, bundleFolders), oneOf(extension, ".md|"+scriptExtensions):
		return certain
	}
	return unrelated
}

func (p *pass) linkCertainty(ptr pointer, illustrates bool) certainty {
	first, _, nested := strings.Cut(ptr.path, "/")
	bundled := nested && (oneOf(first, bundleFolders) || p.tree().folders[first])
	switch extension := path.Ext(ptr.path); {
	case !bundled && (extension == "" || oneOf(path.Ext(first), ".com|.org|.net|.io|.dev|.ai")), strings.HasPrefix(first, "."):
		return unrelated // a word such as URL, a site without its scheme, or a project's own settings
	case illustrates && !bundled:
		return unrelated
	case ptr.md.file != p.main.Path, nested && !bundled && !p.New:
		return perhaps
	}
	return certain
}

func (p *pass) mentionCertainty(ptr pointer, b block, around context) certainty {
	first, _, _ := strings.Cut(ptr.path, "/")
	near := around.before + " " + around.after + " " + around.lead
	directs := b.isCode() || says(around.before, usingWords) || strings.Trim(around.before, "*_`|[ ") == ""
	switch {
	case says(near, bundledWords):
		return certain
	case !oneOf(lowerASCII(first), bundleFolders):
		// Folders such as src or docs are as likely to be the project's.
		if directs && !b.isCode() && path.Ext(ptr.path) == ".md" && p.tree().folders[path.Dir(ptr.path)] && !says(near, projectWords) {
			return perhaps
		}
		return unrelated
	case says(near, projectWords) && first != "references":
		return unrelated
	case p.New:
		return certain
	case !directs, says(around.heading, "example*|ejemplo*|示例") && !p.tree().folders[first]:
		return unrelated
	case p.teachesSkills():
		return perhaps
	case p.tree().folders[first], first == "references":
		return certain
	}
	return perhaps
}

// teachesSkills reports whether the skill is about writing skills, so that it is full of other skills' paths.
func (p *pass) teachesSkills() bool {
	return says(lowerASCII(p.draft.Name()), "skill|skills")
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

func surroundings(ptr pointer, b block) context {
	const reach = 300
	text := ptr.md.text
	before := text[max(b.span.Start, min(ptr.start, ptr.span.Start-reach), ptr.start-reach):max(b.span.Start, ptr.start)]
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
	words := strings.Fields(strings.TrimRight(text, "`*_ "))
	return strings.Join(words[max(0, len(words)-n):], " ")
}
