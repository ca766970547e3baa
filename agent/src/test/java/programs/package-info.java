/** Programs that the agent's tests run. The agent does not sample its own package. */
@NullMarked
package programs;

import org.jspecify.annotations.NullMarked;
