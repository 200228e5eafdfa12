/** What every module needs: errors for users, and the operating system's names as Java text. */
package jcollect.events.base;
