/**
 * LNet's driver for Slingshot, with its flaws. {@link Kfilnd} plugs it in. Its parts are {@link
 * KfilndInterface}, {@link Endpoint} and {@link Transaction}, whose state machine is {@link
 * StateTable} and {@link Transitions}. It uses {@code lnd} and what lies beneath that, and knows
 * nothing of LNet's core, scenarios or verdicts.
 */
@NullMarked
package lnetlab.kfilnd;

import org.jspecify.annotations.NullMarked;
