package update

import "errors"

func exchange(string, string) error { return errors.ErrUnsupported }
