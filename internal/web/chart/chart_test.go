package chart

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestBarsStackToScale(t *testing.T) {
	p := Bars("", []string{"a", "b"}, Series{Values: []float64{10, 0}}, Series{Values: []float64{20, 15}})
	low, high, alone := p.Bars[0], p.Bars[1], p.Bars[2]
	if low.Y+low.H != bottom || high.Y+high.H != low.Y || high.Y != top || alone.H != 1.5*low.H || p.Y[len(p.Y)-1].Label != "30" {
		t.Errorf("%+v", p)
	}
	if !Bars("", []string{"a"}, Series{Values: []float64{0}}).Empty {
		t.Error("nothing was plotted as something")
	}
}

func TestWealthStaysInThePicture(t *testing.T) {
	values := append(make([]float64, 5000), 1e-300, math.Inf(1), 20)
	p := Wealth("", "items", 20, Series{Values: values})
	points, threshold := strings.Fields(p.Lines[1].Points), strings.Fields(p.Lines[0].Points)
	for i := 1; i < len(points); i += 2 {
		if y, _ := strconv.ParseFloat(points[i], 64); !(y >= top && y <= bottom) {
			t.Fatalf("a point is at %s", points[i])
		}
	}
	if len(points) > 700 || points[len(points)-1] != threshold[3] {
		t.Errorf("%d numbers end at %s, and the threshold is at %s", len(points), points[len(points)-1], threshold[3])
	}
}
