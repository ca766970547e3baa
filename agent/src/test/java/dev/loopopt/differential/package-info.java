/** Runs programs with and without the agent, and compares everything that they do. */
package dev.loopopt.differential;
