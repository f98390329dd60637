/**
 * YAML as a tree that keeps its line numbers, so that each error can name its place. It uses {@code
 * io}, and knows no scenario keys.
 */
@NullMarked
package lnetlab.scenario.yaml;

import org.jspecify.annotations.NullMarked;
