/** Runs in the forked JVMs: calls generated programs on seeded inputs, and prints what they did. */
package dev.loopopt.differential.driver;
