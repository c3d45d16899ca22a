package visitor

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

const keyBytes = 3

// patternSet matches many regular expressions in one pass over a text. Each is filed under a
// literal that its matches must hold, and is run at most once, and only if that literal is there.
type patternSet struct {
	byKey   map[uint32][]clue
	unfiled []*regexp.Regexp
}

type clue struct {
	literal string
	// pattern is nil if the literal is all of it.
	pattern *regexp.Regexp
}

// newPatternSet panics on a bad pattern, since all are part of the program.
func newPatternSet(patterns []string) *patternSet {
	set := &patternSet{byKey: make(map[uint32][]clue, len(patterns))}
	for _, pattern := range patterns {
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			panic(err)
		}
		literals := requiredLiterals(tree)
		var compiled *regexp.Regexp
		if tree.Op != syntax.OpLiteral || literals == nil {
			compiled = regexp.MustCompile(pattern)
		}
		if literals == nil {
			set.unfiled = append(set.unfiled, compiled)
		}
		for _, literal := range literals {
			set.byKey[keyOf(literal)] = append(set.byKey[keyOf(literal)], clue{literal, compiled})
		}
	}
	return set
}

// requiredLiterals returns texts of which every match holds one, or nil if it finds none that are long enough.
func requiredLiterals(tree *syntax.Regexp) (literals []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if literal := string(tree.Rune); tree.Flags&syntax.FoldCase == 0 && len(literal) >= keyBytes {
			return []string{literal}
		}
	case syntax.OpCapture:
		return requiredLiterals(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if literals = requiredLiterals(part); literals != nil {
				break
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			more := requiredLiterals(choice)
			if more == nil {
				return nil
			}
			literals = append(literals, more...)
		}
	}
	return literals
}

func keyOf(text string) uint32 { return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 }

func (s *patternSet) matches(text string) bool {
	suspects := map[*regexp.Regexp]bool{}
	for rest := text; len(rest) >= keyBytes; rest = rest[1:] {
		for _, clue := range s.byKey[keyOf(rest)] {
			if !strings.HasPrefix(rest, clue.literal) {
				continue
			}
			if clue.pattern == nil {
				return true
			}
			suspects[clue.pattern] = true
		}
	}
	for _, pattern := range s.unfiled {
		suspects[pattern] = true
	}
	for pattern := range suspects {
		if pattern.MatchString(text) {
			return true
		}
	}
	return false
}
