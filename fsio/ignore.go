package fsio

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir     string // the folder that the pattern starts from
	glob    string
	keep    bool // a ! line
	dirOnly bool
}

// ignoreRules are in git's order: the last that matches decides.
type ignoreRules []ignoreRule

// inheritedRules are those that reach dir from the folders above it, as far
// as the top of its repository if it is in one.
func inheritedRules(dir string) ignoreRules {
	top, inRepo := repository(dir)
	var above []string
	for at := dir; (at != top || !inRepo) && at != filepath.Dir(at); {
		at = filepath.Dir(at)
		above = append(above, at)
	}
	rules := ignoreRules{}.with(top, filepath.Join(".git", "info", "exclude"))
	for _, at := range slices.Backward(above) {
		rules = rules.with(at, ".gitignore")
	}
	return rules
}

// with adds the rules of a file in dir, if it is there.
func (rules ignoreRules) with(dir, name string) ignoreRules {
	text, err := readText(os.OpenFile, filepath.Join(dir, name))
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	braces := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`) // Git has no alternatives.
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if glob != line && strings.HasSuffix(glob, `\`) {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		glob, rule.keep = strings.CutPrefix(glob, "!")
		glob, rule.dirOnly = strings.CutSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // What is inside, and not the folder itself.
		}
		rule.glob = braces.Replace(strings.TrimPrefix(glob, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) ignore(path string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		rel := strings.TrimPrefix(filepath.ToSlash(path[len(rule.dir):]), "/")
		if (isDir || !rule.dirOnly) && doublestar.MatchUnvalidated(rule.glob, rel) {
			return !rule.keep
		}
	}
	return false
}
