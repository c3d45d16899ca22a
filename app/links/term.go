package links

import (
	"cmp"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// term is one condition, said in two ways.
type term struct {
	// ofRow looks at one link, and is the quicker for a few.
	ofRow clause.Expr
	// ofSet first gathers ids from an index, and is the quicker for a whole workspace.
	ofSet clause.Expr
	// ids is the query that ofSet gathers, for a term made by among.
	ids clause.Expr
}

// plain is a term that is quick either way.
func plain(sql string, values ...any) term {
	condition := gorm.Expr(sql, values...)
	return term{ofRow: condition, ofSet: condition}
}

// combine puts terms in the places of the question marks.
func combine(sql string, terms ...term) term {
	combined := plain("(" + sql + ")")
	for _, t := range terms {
		combined.ofRow.Vars, combined.ofSet.Vars = append(combined.ofRow.Vars, t.ofRow), append(combined.ofSet.Vars, t.ofSet)
	}
	return combined
}

func not(t term) term { return combine("NOT ?", t) }

func every(terms []term) term {
	return combine(cmp.Or(strings.Join(slices.Repeat([]string{"?"}, len(terms)), " AND "), "TRUE"), terms...)
}

// among is the term for a condition, given a query for the ids of all the links that meet it.
func (f *filter) among(ofRow, ids clause.Expr) term {
	return term{ofRow: ofRow, ofSet: f.db.Within("l.id", ids), ids: ids}
}

// either joins two terms made by among, so that each link is looked for in one set.
func (f *filter) either(a, b term) term {
	return f.among(gorm.Expr("(? OR ?)", a.ofRow, b.ofRow), gorm.Expr("? UNION ALL ?", a.ids, b.ids))
}
