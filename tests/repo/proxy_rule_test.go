package repo

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/slugs"
)

func TestTheProxyRuleSendsEveryReservedNameToTheDashboard(t *testing.T) {
	page, err := os.ReadFile(Path("docs/put-it-on-the-internet.md"))
	require.NoError(t, err)
	var names []string
	for _, rule := range regexp.MustCompile(`location ~ \^/\((.*?)\).*terse_site`).FindAllStringSubmatch(string(page), -1) {
		names = append(names, strings.Split(strings.ReplaceAll(rule[1], `\.`, "."), "|")...)
	}
	require.ElementsMatch(t, slugs.Reserved, names)
}
