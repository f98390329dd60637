/**
 * The Java API, for running scenarios from other projects' tests. With {@code lnetlab.result}, it
 * is the only part of the libraries that is promised to stay as it is.
 */
@NullMarked
package lnetlab.api;

import org.jspecify.annotations.NullMarked;
