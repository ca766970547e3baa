/** Small whole programs. */
package samples.programs;
