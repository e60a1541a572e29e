package pins

import (
	"encoding/xml"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Time    float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report as JUnit XML, with a test case for each pin.
func (r *Report) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "pins", Tests: len(r.Pins), Time: milli(r.Seconds)}
	for _, pin := range r.Pins {
		c := junitCase{Class: "pins", Name: pin.Name, Time: milli(pin.Seconds)}
		if pin.Skipped {
			c.Skipped, suite.Skipped = &junitNote{Message: "unchanged since it was green"}, suite.Skipped+1
		} else if pin.Verdict != Killed {
			c.Failure = &junitNote{string(pin.Verdict), (&Report{Pins: []Result{pin}}).Red(), pin.Output}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return append([]byte(xml.Header), append(text, '\n')...), err
}

func milli(seconds float64) float64 { return float64(int64(seconds*1000)) / 1000 }
