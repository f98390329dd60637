/**
 * Makes a violated run or a search's schedule into the smallest scenario that shows the same, and
 * into a recipe for real nodes. It knows no driver, ticket or bug pattern.
 */
@NullMarked
package lnetlab.shrink;

import org.jspecify.annotations.NullMarked;
