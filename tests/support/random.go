package support

import (
	"math/rand/v2"
)

// DrawOne picks one of the choices.
func DrawOne[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
