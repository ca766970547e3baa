/** Writes seeded Java programs that are full of loops. It knows nothing of loopopt's insides. */
package dev.loopopt.differential.generator;
