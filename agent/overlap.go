package agent

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Overlap is two skills described so alike that a model may take one for the other.
type Overlap struct {
	A, B   Entry
	Score  float64  // from 0, nothing shared, to 1, the same words
	Shared []string // the words that count most towards it
}

const (
	competing = 0.5 // the least score that is reported
	mostPairs = 3   // for one skill, so that many near copies don't give a square of pairs
)

// Overlaps returns the pairs of listed skills that compete, the closest first,
// and for each skill no more than its three closest among those before it. It
// compares words, weighted by their rarity, and not meaning.
func Overlaps(entries []Entry) []Overlap {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Hidden })
	space := newWordSpace(entries)
	var overlaps []Overlap
	for i, vector := range space.vectors {
		for _, m := range space.closest(vector, i, mostPairs, competing) {
			overlaps = append(overlaps, Overlap{entries[m.entry], entries[i], m.score, space.shared(vector, space.vectors[m.entry])})
		}
	}
	slices.SortStableFunc(overlaps, func(a, b Overlap) int { return cmp.Compare(b.Score, a.Score) })
	return overlaps
}

// Nearest returns up to n entries that share words with a text, the closest first.
func Nearest(text string, entries []Entry, n int) []Entry {
	space := newWordSpace(append(slices.Clone(entries), Entry{Description: text}))
	var nearest []Entry
	for _, m := range space.closest(space.vectors[len(entries)], len(entries), n, math.SmallestNonzeroFloat64) {
		nearest = append(nearest, entries[m.entry])
	}
	return nearest
}

// weighted is a term of an entry, or an entry that has a term.
type weighted struct {
	id     int32
	weight float32
}

// wordSpace holds entries as unit vectors of terms, and each term's entries.
type wordSpace struct {
	words    []string // by term, as first written
	vectors  [][]weighted
	postings [][]weighted
	scores   []float32
}

func newWordSpace(entries []Entry) *wordSpace {
	space := &wordSpace{vectors: make([][]weighted, len(entries)), scores: make([]float32, len(entries))}
	ids := map[string]int32{}
	for i, entry := range entries {
		eachTerm(entry.Name+" "+entry.Description, func(term, written string) {
			id, known := ids[term]
			if !known {
				id = int32(len(ids))
				ids[term] = id
				space.words, space.postings = append(space.words, written), append(space.postings, nil)
			}
			if have := space.postings[id]; len(have) == 0 || have[len(have)-1].id != int32(i) {
				space.postings[id] = append(have, weighted{id: int32(i)})
				space.vectors[i] = append(space.vectors[i], weighted{id: id})
			}
		})
	}
	filled := make([]int, len(ids))
	for _, vector := range space.vectors {
		var sum float64
		for j, term := range vector {
			// With few skills, a shared word would otherwise look common for being shared.
			const imagined = 20
			rarity := math.Log(float64(len(entries)+imagined) / float64(len(space.postings[term.id])+1))
			vector[j].weight = float32(rarity)
			sum += rarity * rarity
		}
		for j, term := range vector {
			vector[j].weight /= float32(math.Sqrt(sum))
			space.postings[term.id][filled[term.id]].weight = vector[j].weight
			filled[term.id]++
		}
	}
	return space
}

type match struct {
	entry int
	score float64
}

// closest returns the best n matches for a vector among the entries before an index.
func (space *wordSpace) closest(vector []weighted, before, n int, least float64) []match {
	scores := space.scores[:before]
	clear(scores)
	for _, term := range vector {
		for _, entry := range space.postings[term.id] {
			if int(entry.id) >= before {
				break
			}
			scores[entry.id] += term.weight * entry.weight
		}
	}
	var best []match
	for entry, sum := range scores {
		score := float64(sum)
		if score < least || n <= 0 || len(best) == n && min(score, 1) <= best[n-1].score {
			continue
		}
		best = append(best, match{entry, min(score, 1)})
		slices.SortStableFunc(best, func(a, b match) int { return cmp.Compare(b.score, a.score) })
		best = best[:min(n, len(best))]
	}
	return best
}

func (space *wordSpace) shared(a, b []weighted) []string {
	common := slices.DeleteFunc(slices.Clone(a), func(term weighted) bool {
		return !slices.ContainsFunc(b, func(other weighted) bool { return other.id == term.id })
	})
	slices.SortStableFunc(common, func(x, y weighted) int { return cmp.Compare(y.weight, x.weight) })
	var words []string
	for _, term := range common[:min(5, len(common))] {
		words = append(words, space.words[term.id])
	}
	return words
}

// eachTerm yields the start of each word, which is a stem in most languages,
// and each pair of characters in scripts that are written without spaces.
func eachTerm(text string, yield func(term, written string)) {
	const stemLength = 6
	text = strings.ToLower(norm.NFKC.String(text))
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }) {
		for letters := []rune(run); len(letters) > 0; {
			n := 1
			for n < len(letters) && unspaced(letters[n]) == unspaced(letters[0]) {
				n++
			}
			if unspaced(letters[0]) {
				for i := range max(1, n-1) {
					pair := string(letters[i:min(i+2, n)])
					yield(pair, pair)
				}
			} else if written := string(letters[:n]); n > 1 && !isFiller(written) {
				yield(strings.TrimSuffix(string(letters[:min(n, stemLength)]), "s"), written)
			}
			letters = letters[n:]
		}
	}
}

func unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// isFiller reports the words that nearly every description has. In other languages, rarity does this work alone.
func isFiller(w string) bool {
	switch w {
	case "an", "and", "any", "are", "as", "ask", "asks", "at", "be", "by", "for", "from", "in", "into", "is", "it", "its", "of", "on", "or",
		"should", "skill", "that", "the", "this", "to", "use", "used", "user", "users", "wants", "when", "whenever", "with", "you", "your",
		"al", "con", "cuando", "de", "del", "el", "en", "la", "las", "los", "para", "pida", "por", "que", "un", "una", "usuario", "úsala":
		return true
	}
	return false
}
