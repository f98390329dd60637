/**
 * LNet's core. It reaches a driver only through the events of {@code lnd}, and knows nothing of its
 * users but their buffers.
 *
 * <p>Start at {@link Lnet}, which holds a node's state and the ways in. Most rules are in records
 * that hold nothing but that {@code Lnet}, and are made where they are needed.
 *
 * <ul>
 *   <li>Sending: {@link Sender} takes a {@link Message} through {@link Selection} and its {@link
 *       Policies}, and through {@link Credits}, to a driver. {@link Requests} waits for the ACK or
 *       the REPLY.
 *   <li>Receiving: {@link Receiver} asks {@link Matching} for a buffer, or gives the message to
 *       {@link Forwarding} on a router.
 *   <li>Peers: {@link Peers} is the table of each {@link Peer} and {@link PeerNi}. {@link
 *       Discovery} pings and pushes, and {@link PeerMerge} applies what it learns.
 *   <li>Health: {@link HealthCheck} lays the blame and asks for a resend, {@link Recovery} moves
 *       health and pings, and {@link Liveness} keeps UP and DOWN.
 *   <li>Routes: {@link Routes} says which are alive, and {@link RouterCheck} asks the gateways.
 *   <li>Timers: {@link Monitor} is the monitor thread.
 *   <li>Administration: {@link Control} is what {@code lnetctl} calls, {@link Settings} holds each
 *       {@link Parameter}, and {@link FaultRules} drops and delays.
 *   <li>Releases: {@link LnetFix} has the switches, and {@link Features} the parts that a node has.
 * </ul>
 */
@NullMarked
package lnetlab.lnet;

import org.jspecify.annotations.NullMarked;
