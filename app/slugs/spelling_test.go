package slugs_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"terse/app/redirect"
	"terse/app/slugs"
	"terse/internal/fault"
)

func FuzzAnAcceptedAliasCanBeVisited(f *testing.F) {
	for _, seed := range []string{"Spring-Sale", " cafe\u0301 ", "İſß", "ＡＰＰ", "a/b", "a+", "\xff", "한글", "ǰ\u0323", "\u0345", "APP"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		alias, err := slugs.ParseAlias(typed)
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid))
			return
		}
		again, err := slugs.ParseAlias(alias)
		require.NoError(t, err)
		require.Equal(t, alias, again)
		visited, err := url.Parse("/" + url.PathEscape(alias))
		require.NoError(t, err)
		require.Equal(t, alias, redirect.TrimName(visited.Path))
		require.True(t, slugs.Possible(alias))
		require.Equal(t, slugs.Fold(alias), slugs.Fold(norm.NFD.String(alias)))
	})
}
