export const id=346,ids=[346],modules={6346:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{initializeRepository:()=>initializeRepository});var _chunk_QDZYL4PY_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(2160),_chunk_KFFYERKK_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(570),_chunk_7ZT5F4L5_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(2308),_chunk_L3JM2JCH_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
3728),_chunk_5GWYV6MF_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(8124),_chunk_KIDKPLII_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(1700),_chunk_GNZRAIXB_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(1630),_chunk_U5DWIBA4_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(3582),node_fs__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(3024),node_path__WEBPACK_IMPORTED_MODULE_9__=__webpack_require__(6760),WORKFLOW_DIRECTORY=".github/workflows",WORKFLOW_PATH=`${WORKFLOW_DIRECTORY}\
/skillvet.yml`,ACTION_REFERENCE=/^\w[\w-]*(?:\/[\w.-]+)+@[\w.+/-]+$/,USES_KEY=/^[ \t-]*uses:\s*["']?([^\s@]+)@/gm,SOLO_SETTING="approvals: { self: true }",SOLO_CONFIG=`# Lets a maintainer approve their own pull request. Remove this once there is a second maintainer.
${SOLO_SETTING}
`,formatWorkflow=action=>`name: Skills
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review: # can give or withdraw an approval
    types: [submitted, dismissed]
  issue_comment: # approvals
    types: [created]
permissions: { contents: read, pull-requests: write, actions: write }
concurrency:
  group: skillvet-\${{ github.event.pull_request.number || github.run_id }}
jobs:
  skills:
    name: \${{ github.event_name == 'issue_comment' && 'approval' || 'skills' }}
    runs-on: ubuntu-latest
    steps:
      - uses: ${action} # no checkout, no configuration
`,formatNextSteps=solo=>["Left to do on GitHub:","1. Commit the new files, and merge them into the default branch. Approvals and the config are read from there.","2. In Settings > Rules > Rulesets, require the status check `skills` for the default branch.",...solo?[]:["3. Require a code owner review for `.github/`, because a pull request can edit the workflow."]];function validateActionReference(action){if(action!==void 0&&ACTION_REFERENCE.test(action))return action;const actual=action===void 0?
"":`, not ${(0,_chunk_U5DWIBA4_js__WEBPACK_IMPORTED_MODULE_7__.ol)(action)}`;throw new _chunk_GNZRAIXB_js__WEBPACK_IMPORTED_MODULE_6__.e4(`\`skillvet init\` needs --action <owner/repo@ref>, such as \`acme/skillvet@v2\`${actual}.`)}function assertWritableDirectory(root,directory){if((0,_chunk_5GWYV6MF_js__WEBPACK_IMPORTED_MODULE_4__.tB)(node_path__WEBPACK_IMPORTED_MODULE_9__.join(root,directory))?.isDirectory()===!1)throw new _chunk_GNZRAIXB_js__WEBPACK_IMPORTED_MODULE_6__.e4(`${(0,_chunk_U5DWIBA4_js__WEBPACK_IMPORTED_MODULE_7__.
ol)(directory)} is a file or a symlink, not a directory. Nothing was written.`)}function findWorkflowUsingAction(root,action){const[actionName]=action.toLowerCase().split("@");return node_fs__WEBPACK_IMPORTED_MODULE_8__.readdirSync(node_path__WEBPACK_IMPORTED_MODULE_9__.join(root,WORKFLOW_DIRECTORY),{withFileTypes:!0}).filter(entry=>entry.isFile()&&/\.ya?ml$/.test(entry.name)).map(({name})=>`${WORKFLOW_DIRECTORY}/${name}`).find(workflowPath=>node_fs__WEBPACK_IMPORTED_MODULE_8__.readFileSync(node_path__WEBPACK_IMPORTED_MODULE_9__.
join(root,workflowPath),"utf8").toLowerCase().matchAll(USES_KEY).some(([,name])=>name===actionName))}function createFile(root,file,text,manualStep){return(0,_chunk_5GWYV6MF_js__WEBPACK_IMPORTED_MODULE_4__.tB)(node_path__WEBPACK_IMPORTED_MODULE_9__.join(root,file))?`Kept ${file}, which already exists. ${manualStep}`:(node_fs__WEBPACK_IMPORTED_MODULE_8__.writeFileSync(node_path__WEBPACK_IMPORTED_MODULE_9__.join(root,file),text,{flag:"wx"}),`Created ${file}.`)}function initializeRepository({action:rawAction,
solo,operands}){if(operands.length>0)throw new _chunk_GNZRAIXB_js__WEBPACK_IMPORTED_MODULE_6__.e4("`skillvet init` takes no path. Run it inside the repository.");const action=validateActionReference(rawAction),root=(0,_chunk_QDZYL4PY_js__WEBPACK_IMPORTED_MODULE_0__.j_)(process.cwd())??process.cwd();assertWritableDirectory(root,".github"),assertWritableDirectory(root,WORKFLOW_DIRECTORY),node_fs__WEBPACK_IMPORTED_MODULE_8__.mkdirSync(node_path__WEBPACK_IMPORTED_MODULE_9__.join(root,WORKFLOW_DIRECTORY),
{recursive:!0});const existingWorkflow=findWorkflowUsingAction(root,action);return[...[existingWorkflow===void 0?createFile(root,WORKFLOW_PATH,formatWorkflow(action),`Check that it uses ${(0,_chunk_U5DWIBA4_js__WEBPACK_IMPORTED_MODULE_7__.ol)(action)}.`):`Kept ${existingWorkflow}, which already exists and uses this action.`,...solo?[createFile(root,_chunk_L3JM2JCH_js__WEBPACK_IMPORTED_MODULE_3__.tF,SOLO_CONFIG,`Check that it sets \`${SOLO_SETTING}\`.`)]:[]],"",...formatNextSteps(solo)].map(line=>`${(0,_chunk_7ZT5F4L5_js__WEBPACK_IMPORTED_MODULE_2__.
_P)(line)}
`).join("")}})};
