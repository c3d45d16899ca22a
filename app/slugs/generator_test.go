package slugs_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/slugs"
	"terse/models"
)

func permutation(t *testing.T, random *rand.Rand) slugs.Permutation {
	key := make([]byte, 32)
	for i := range key {
		key[i] = byte(random.Uint32())
	}
	p, err := slugs.NewPermutation(key)
	require.NoError(t, err)
	return p
}

func TestPermutationCoversShortLengthsExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{1, 1, 1, 2, 2, 2, 3} {
		p, seen := permutation(t, random), map[string]bool{}
		for n := range slugs.CodeSpace(length) {
			seen[p.Code(length, n)] = true
		}
		require.Len(t, seen, int(slugs.CodeSpace(length)))
	}
}

func TestPermutationIsOneToOneOnRunsOfLongCodes(t *testing.T) {
	const run = 5000
	random := rand.New(rand.NewPCG(3, 4))
	for length := 4; length <= slugs.MaxCodeLength; length++ {
		p, numbers := permutation(t, random), map[string]uint64{}
		for _, start := range []uint64{0, random.Uint64N(slugs.CodeSpace(length) - run), slugs.CodeSpace(length) - run} {
			for n := start; n < start+run; n++ {
				code := p.Code(length, n)
				if earlier, seen := numbers[code]; len(code) != length || (seen && earlier != n) {
					t.Fatalf("%d gives %q, as does %d", n, code, earlier)
				}
				numbers[code] = n
			}
		}
	}
}

// Stored counters are worthless if a later version turns them into other codes.
func TestPermutationNeverChanges(t *testing.T) {
	p, err := slugs.NewPermutation(bytes.Repeat([]byte{7}, 32))
	require.NoError(t, err)
	require.Equal(t, []string{"DLlcRr", "hb1E47", "ln8ceEd"}, []string{p.Code(6, 0), p.Code(6, 1), p.Code(7, 1_000_000)})
}

func TestNodesAndRestartsNeverRepeatACode(t *testing.T) {
	db, err := models.Open(t.Context(), models.Options{DataDir: t.TempDir(), Now: time.Now})
	require.NoError(t, err)
	defer db.Close()
	start := func() *slugs.Generator {
		generator, err := slugs.NewGenerator(t.Context(), db, 2)
		require.NoError(t, err)
		return generator
	}

	random, nodes := rand.New(rand.NewPCG(5, 6)), []*slugs.Generator{start(), start()}
	seen, lengths := map[string]bool{}, map[int]int{}
	for range 6000 {
		node := random.IntN(len(nodes))
		if random.IntN(200) == 0 {
			nodes[node] = start()
		}
		code, err := nodes[node].Next(t.Context())
		require.NoError(t, err)
		require.False(t, seen[code] || slugs.IsReserved(code), code)
		seen[code] = true
		lengths[len(code)]++
	}
	require.Len(t, lengths, 2, "the length grows by one once it is used up")
	require.Greater(t, lengths[2], 3700)
}
