package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"golang.org/x/text/language"
)

// uncoded places the lands that have no number in ISO 3166 under the code that their visitors have.
var uncoded = map[string]string{"Kosovo": "XK", "N. Cyprus": "CY", "Somaliland": "SO"}

// position is in degrees.
type position struct{ longitude, latitude float64 }

// ring is a coast or a border, all the way round.
type ring []position

type topology struct {
	Transform struct{ Scale, Translate [2]float64 }
	Arcs      [][][2]float64
	Objects   struct {
		Countries struct{ Geometries []geometry }
	}
}

type geometry struct {
	Type, ID   string
	Arcs       json.RawMessage
	Properties struct{ Name string }
}

// readCountries gives the rings of each country in a TopoJSON file but Antarctica, by ISO 3166 alpha-2 code.
func readCountries(path string) (map[string][]ring, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var world topology
	if err := json.Unmarshal(data, &world); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	countries := map[string][]ring{}
	for _, land := range world.Objects.Countries.Geometries {
		number := cmp.Or(land.ID, uncoded[land.Properties.Name])
		if number == "" || land.Properties.Name == "Antarctica" {
			continue
		}
		region, err := language.ParseRegion(number)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", land.Properties.Name, err)
		}
		rings, err := land.rings()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", land.Properties.Name, err)
		}
		code := region.Canonicalize().String() // Myanmar has the number that Burma had.
		for _, arcs := range rings {
			countries[code] = append(countries[code], world.join(arcs))
		}
	}
	return countries, nil
}

// rings lists the arcs of each ring. A hole runs the other way round, so it needs no mark.
func (g geometry) rings() (rings [][]int, err error) {
	if g.Type == "Polygon" {
		err = json.Unmarshal(g.Arcs, &rings)
		return rings, err
	}
	var polygons [][][]int
	err = json.Unmarshal(g.Arcs, &polygons)
	return slices.Concat(polygons...), err
}

// join follows arcs, each of which is a list of steps. A negative index is the complement of an arc to follow backwards.
func (t *topology) join(arcs []int) (joined ring) {
	scale, origin := t.Transform.Scale, t.Transform.Translate
	for _, index := range arcs {
		var arc ring
		var x, y float64
		for _, step := range t.Arcs[max(index, ^index)] {
			x, y = x+step[0], y+step[1]
			arc = append(arc, position{origin[0] + x*scale[0], origin[1] + y*scale[1]})
		}
		if index < 0 {
			slices.Reverse(arc)
		}
		joined = append(joined, arc[1:]...) // It starts where the last one ended.
	}
	return joined
}
