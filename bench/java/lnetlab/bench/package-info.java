/**
 * The Java side of {@code bench/run}. Each main class measures one thing and prints the figure. The
 * peers among them use Akka with its default settings.
 */
package lnetlab.bench;
