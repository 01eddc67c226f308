package editor

import (
	"path"
	"strings"
)

type language uint8

const (
	unknown language = iota
	markdown
	tabbed // plain, and indented with tabs
	yaml
	json
	toml
	shell
	python
	ruby
	javascript
	clike
	sql
)

// grammar is as much of a language as colouring it takes.
type grammar struct {
	comment       string
	blockComments bool
	longQuotes    string // that open strings of several lines
	keywords      string
}

const constants = "true false null True False None nil undefined"

func (l language) grammar() grammar {
	switch l {
	case shell:
		return grammar{comment: "#", keywords: "if then elif else fi for while until do done case esac in " +
			"function return exit local export readonly set unset source trap shift break continue"}
	case python:
		return grammar{comment: "#", longQuotes: `""" '''`, keywords: "def class return if elif else for while " +
			"in is not and or import from as with try except finally raise pass break continue lambda yield " +
			"async await global nonlocal assert del"}
	case ruby:
		return grammar{comment: "#", keywords: "def class module end do if elsif else unless case when while " +
			"until for in return begin rescue ensure raise yield require and or not"}
	case javascript:
		return grammar{comment: "//", blockComments: true, longQuotes: "`", keywords: "const let var function " +
			"return if else for while do of in new class extends import export from default async await try " +
			"catch finally throw switch case break continue typeof instanceof this yield interface type enum as"}
	case clike:
		return grammar{comment: "//", blockComments: true, longQuotes: "`", keywords: "package import use using " +
			"func fn fun class struct enum interface trait impl type var let val const mut static public private " +
			"pub void return if else for while range match switch case default break continue new try catch " +
			"throw defer async await"}
	case sql:
		return grammar{comment: "--", blockComments: true, keywords: "SELECT FROM WHERE JOIN LEFT INNER ON GROUP " +
			"ORDER BY HAVING LIMIT INSERT INTO VALUES UPDATE SET DELETE CREATE ALTER DROP TABLE INDEX WITH AS AND " +
			"OR NOT IN IS NULL CASE WHEN THEN ELSE END UNION DISTINCT"}
	case toml:
		return grammar{comment: "#", longQuotes: `""" '''`}
	}
	return grammar{comment: "//", blockComments: true}
}

// longQuote is the quote of several lines that text starts with, if any.
func (g grammar) longQuote(text string) string {
	if strings.IndexByte(g.longQuotes, text[0]) < 0 {
		return ""
	}
	for quote := range strings.SplitSeq(g.longQuotes, " ") {
		if strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// listed reports whether word is in a list of words separated by spaces.
func listed(list, word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

func languageOfFile(file string) language {
	base := strings.ToLower(path.Base(file))
	if base == "makefile" {
		return tabbed
	}
	switch extension := strings.TrimPrefix(path.Ext(base), "."); extension {
	case "md", "markdown", "mdx", "mdc":
		return markdown
	case "tsv", "mk":
		return tabbed
	default:
		return languageNamed(extension)
	}
}

// languageNamed knows extensions, interpreters and the names on code fences.
func languageNamed(name string) language {
	switch strings.ToLower(name) {
	case "yaml", "yml":
		return yaml
	case "json", "jsonc", "jsonl", "json5":
		return json
	case "toml", "ini", "cfg", "env":
		return toml
	case "sh", "bash", "zsh", "dash", "fish", "shell", "console", "ps1", "powershell", "pwsh":
		return shell
	case "py", "python", "uv":
		return python
	case "rb", "ruby":
		return ruby
	case "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "javascript", "typescript", "node", "deno", "bun":
		return javascript
	case "go", "rs", "rust", "c", "h", "cpp", "cs", "csharp", "java", "kt", "kotlin", "swift", "php":
		return clike
	case "sql":
		return sql
	}
	return unknown
}

// languageOfShebang reads a first line such as "#!/usr/bin/env python3".
func languageOfShebang(first string) language {
	if strings.HasPrefix(first, "#!") && len(first) < maxLexed {
		for word := range strings.FieldsSeq(first[2:]) {
			if program := strings.TrimRight(path.Base(word), "0123456789."); program != "env" && word[0] != '-' {
				return languageNamed(program)
			}
		}
	}
	return unknown
}
