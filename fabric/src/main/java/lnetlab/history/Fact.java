package lnetlab.history;

import lnetlab.hash.Hashable;

/** One thing that happened. Each kind is a record that hashes all its components. */
public interface Fact extends Hashable {}
