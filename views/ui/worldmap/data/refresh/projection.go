package main

import (
	"image"
	"math"
)

const (
	// middle is the longitude that puts the map's edge in the Bering Strait.
	middle = 11
	// radius is the globe's in the drawing's units, which are whole numbers of about half a pixel.
	radius = 380
)

// project keeps a ring whole, even past the map's edge, so that none is torn where it crosses the antimeridian.
func (r ring) project() []image.Point {
	longitudes, sum := make([]float64, len(r)), 0.0
	previous := r[0].longitude
	for i, at := range r {
		previous += math.Remainder(at.longitude-previous, 360)
		longitudes[i], sum = previous, sum+previous
	}
	turns := math.Round((sum/float64(len(r)) - middle) / 360)
	points := make([]image.Point, len(r))
	for i, at := range r {
		points[i] = equalEarth(longitudes[i]-360*turns-middle, at.latitude)
	}
	return points
}

// equalEarth is the equal-area projection of Šavrič, Patterson and Jenny.
func equalEarth(longitude, latitude float64) image.Point {
	const a1, a2, a3, a4, degree = 1.340264, -0.081106, 0.000893, 0.003796, math.Pi / 180
	sine := math.Sqrt(3) / 2
	t := math.Asin(sine * math.Sin(latitude*degree))
	y := a1*t + a2*t*t*t + a3*math.Pow(t, 7) + a4*math.Pow(t, 9)
	slope := a1 + 3*a2*t*t + 7*a3*math.Pow(t, 6) + 9*a4*math.Pow(t, 8)
	x := longitude * degree * math.Cos(t) / (sine * slope)
	return image.Pt(int(math.Round(radius*x)), int(math.Round(-radius*y)))
}
