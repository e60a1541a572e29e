// Package chart lays out small plots. It works out where things go, and leaves drawing them to a template.
package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The plot's edges, within a picture of 400 by 180.
const left, right, top, bottom = 38.0, 392.0, 8.0, 158.0

// Plot is a chart's marks, in the picture's own units.
type Plot struct {
	Title  string
	Empty  bool
	X, Y   []Tick
	Bars   []Mark
	Dots   []Mark
	Lines  []Line
	Legend []Series
}

// Tick is a label on an axis.
type Tick struct {
	At            float64
	Label, Anchor string
}

// Mark is a bar, or a dot of radius W.
type Mark struct {
	X, Y, W, H float64
	Tone, Tip  string
}

// Line is a polyline.
type Line struct{ Points, Tone string }

// Series is one named run of values. Its Tone is a class in the style sheet.
type Series struct {
	Name, Tone string
	Values     []float64
}

// Tone is the class of the nth series.
func Tone(n int) string { return "c" + strconv.Itoa(n%6) }

func round(v float64) float64 { return math.Round(v*10) / 10 }
func xAt(f float64) float64   { return round(left + f*(right-left)) }
func yAt(f float64) float64   { return round(bottom - f*(bottom-top)) }

func number(v float64) string {
	if v >= 1000 && v < 1e6 {
		return strconv.FormatFloat(v/1000, 'g', 3, 64) + "k"
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

// Bars stacks the series over the labels.
func Bars(title string, labels []string, series ...Series) Plot {
	p := Plot{Title: title, Legend: series}
	totals, most := make([]float64, len(labels)), 0.0
	for _, s := range series {
		for i, v := range s.Values {
			totals[i] += v
			most = max(most, totals[i])
		}
	}
	p.Empty = most == 0
	if p.Empty {
		return p
	}
	step := 1.0
	for i := 0; step*4 < most; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	ceiling := math.Ceil(most/step) * step
	for v := 0.0; v <= ceiling; v += step {
		p.Y = append(p.Y, Tick{At: yAt(v / ceiling), Label: number(v)})
	}
	n := float64(len(labels))
	width := min(0.72*(right-left)/n, 36)
	for i, label := range labels {
		x, sum := xAt((float64(i)+0.5)/n), 0.0
		if (len(labels)-1-i)%((len(labels)+4)/5) == 0 {
			anchor := "middle"
			if x > right-16 {
				anchor = "end"
			}
			p.X = append(p.X, Tick{x, label, anchor})
		}
		for _, s := range series {
			if v := s.Values[i]; v > 0 {
				sum += v
				height, tip := round(v/ceiling*(bottom-top)), fmt.Sprintf("%s, %s: %g", label, s.Name, v)
				p.Bars = append(p.Bars, Mark{round(x - width/2), yAt(sum / ceiling), round(width), height, s.Tone, tip})
			}
		}
	}
	return p
}

// Wealth draws bets that start at 1, on a logarithmic scale, under the threshold that decides them.
func Wealth(title, unit string, threshold float64, series ...Series) Plot {
	const maxPoints, floor = 300, 0.01
	p := Plot{Title: title, Legend: append(series[:len(series):len(series)], Series{Name: "decided at " + number(threshold), Tone: "guide"})}
	low, high, n := 0.5, threshold*1.5, 0
	for _, s := range series {
		n = max(n, len(s.Values))
		for _, v := range s.Values {
			low, high = min(low, max(v, floor)), max(high, min(v, 1e6))
		}
	}
	p.Empty = n == 0
	if p.Empty {
		return p
	}
	y := func(v float64) float64 { return yAt(math.Log(min(max(v, low), high)/low) / math.Log(high/low)) }
	for _, v := range []float64{floor, 0.1, 1, threshold, 1e3, 1e5} {
		if v >= low && v <= high {
			p.Y = append(p.Y, Tick{At: y(v), Label: number(v)})
		}
	}
	p.X = []Tick{{left, "0", "start"}, {right, fmt.Sprint(n, " ", unit), "end"}}
	p.Lines = []Line{{fmt.Sprint(left, y(threshold), right, y(threshold)), "guide"}}
	for _, s := range series {
		var points strings.Builder
		fmt.Fprint(&points, left, y(1))
		for i, v := range s.Values {
			if (len(s.Values)-1-i)%(n/maxPoints+1) == 0 {
				fmt.Fprintf(&points, " %g %g", xAt(float64(i+1)/float64(n)), y(v))
			}
		}
		p.Lines = append(p.Lines, Line{points.String(), s.Tone})
	}
	return p
}

// Bin is some forecasts of about the same probability.
type Bin struct {
	Forecast, Observed float64
	Count              int
}

// Calibration draws how often forecasts came true against what they said.
func Calibration(title string, bins []Bin) Plot {
	p := Plot{
		Title:  title,
		X:      []Tick{{left, "said 0%", "start"}, {xAt(0.5), "50%", "middle"}, {right, "100%", "end"}},
		Y:      []Tick{{At: bottom, Label: "0%"}, {At: yAt(0.5), Label: "50%"}, {At: top, Label: "100%"}},
		Lines:  []Line{{fmt.Sprint(left, bottom, right, top), "guide"}},
		Legend: []Series{{Name: "came true", Tone: Tone(0)}, {Name: "perfectly calibrated", Tone: "guide"}},
	}
	for _, b := range bins {
		if b.Count > 0 {
			p.Dots = append(p.Dots, Mark{X: xAt(b.Forecast), Y: yAt(b.Observed), W: round(min(2+math.Sqrt(float64(b.Count)), 8)), Tone: Tone(0),
				Tip: fmt.Sprintf("said %.0f%%, and %.0f%% of %d came true", 100*b.Forecast, 100*b.Observed, b.Count)})
		}
	}
	p.Empty = len(p.Dots) == 0
	return p
}
